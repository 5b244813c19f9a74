import { resolve } from 'node:path';
import { Refusal } from '../../history/refusal';
import { readSettings } from '../../history/settings';
import { Inspector } from '../../review/inspector';
import { compareFolders } from '../../review/proposed-store';
import type { Command } from '../command';
import { COMPARISON_SWITCHES, comparisonAnswer } from '../comparison-lines';
import { scopeOf, storeFolders } from '../workspace';

export const compare: Command = {
  usage: 'compare <before> <after>',
  summary: 'show what a rewrite of a store did to each statement',
  switches: COMPARISON_SWITCHES,
  async run(options, before, after) {
    if (before === '' || after === '') throw new Refusal('Name two folders.');
    // Refuses a state folder inside a store.
    await storeFolders(options);
    const request = { ...scopeOf(options), settings: await readSettings(options.stateDir) };
    const comparison = await compareFolders(
      new Inspector(options.stateDir),
      request,
      resolve(before),
      resolve(after),
    );
    return comparisonAnswer(comparison, options);
  },
};
