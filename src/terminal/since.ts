// What `list` and `usage` share.
import { timestamp } from '../audit/summary';
import type { SavedState } from '../audit/saved-state';
import { parseSince } from '../audit/usage/since';
import { AuditContext } from '../audit/context';
import type { Audit } from '../audit/pipeline';
import type { Options } from './command';
import { auditWorkspace } from './workspace';

export const SINCE_SWITCH = {
  'since <when>': 'only what was learned since then: 7d, 2w, 12h, yesterday, monday or 2026-03-04',
};

/** An audit with what is needed to date its statements. A wrong `--since` fails before the audit starts. */
export async function auditSince(
  options: Options,
): Promise<{ audit: Audit; state: SavedState | undefined; since: Date | undefined; context: AuditContext }> {
  const { since: when } = options.values;
  const since = when === undefined ? undefined : parseSince(when, new Date());
  const context = new AuditContext(options.stateDir);
  const audit = await auditWorkspace(options, context);
  return { audit, since, state: context.state, context };
}

export function sinceLine(since: Date, hasAny: boolean): string {
  const time = timestamp(since.toISOString());
  return hasAny ? `Learned since ${time}:` : `Nothing is known to have been learned since ${time}.`;
}
