import { resolve } from 'node:path';
import { Refusal } from '../../history/refusal';
import { readSettings } from '../../history/settings';
import { Inspector } from '../../review/inspector';
import { compareFolders } from '../../review/proposed-store';
import type { Command } from '../command';
import { COMPARISON_SWITCHES, comparisonAnswer } from '../comparison-lines';
import { auditWorkspace, scopeOf } from '../workspace';

export const compare: Command = {
  usage: 'compare <before> <after>',
  summary: 'show what a rewrite of a store did to each statement',
  switches: COMPARISON_SWITCHES,
  async run(options, before, after) {
    if (before === '' || after === '') throw new Refusal('Name two folders.');
    const inspector = new Inspector(options.stateDir);
    // The live store may itself be a rewrite that is not on record yet.
    await auditWorkspace(options, inspector.auditor);
    const request = { ...scopeOf(options), settings: await readSettings(options.stateDir) };
    const comparison = await compareFolders(inspector, request, resolve(before), resolve(after));
    return comparisonAnswer(comparison, options);
  },
};
