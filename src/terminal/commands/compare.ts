import { resolve } from 'node:path';
import { compareFolders } from '../../audit/compare/folders';
import { AuditContext } from '../../audit/context';
import { Refusal } from '../../history/refusal';
import type { Command } from '../command';
import { COMPARISON_SWITCHES } from '../comparison-lines';
import { idsToTake, rewriteOutput, TAKING_SWITCHES } from '../taking';
import { auditWorkspace, requestOf } from '../workspace';

export const compare: Command = {
  usage: 'compare <before> <after>',
  summary: 'show what a rewrite of a store did to each statement',
  switches: { ...COMPARISON_SWITCHES, ...TAKING_SWITCHES },
  async run(options, before, after) {
    if (before === '' || after === '') throw new Refusal('Name two folders.');
    idsToTake(options);
    const context = new AuditContext(options.stateDir);
    // The live store may itself be a rewrite that is not on record yet.
    await auditWorkspace(options, context);
    const request = await requestOf(options);
    const comparison = await compareFolders(context, request, resolve(before), resolve(after));
    return rewriteOutput(comparison, options);
  },
};
