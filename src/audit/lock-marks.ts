import { basename, dirname } from 'node:path';
import { agentIdAt, layoutAt, lockRulesAt } from '../agents/registry';
import { hasLockedIndexLines } from '../history/locked-index-lines';
import {
  isIntact,
  currentTextOf,
  locksOn,
  missingDenyRules,
  nameOf,
  spanOf,
  type Lock,
} from '../history/locks';
import { msg } from '../language/translatable';
import { bodyOf } from '../memory/entries';
import { isIndexFile } from '../memory/layout';
import { findingsOnLock } from '../rules/findings';
import type { BrokenLock } from '../rules/lock-broken';
import type { RuleSettings } from '../rules/rule';
import type { Memory } from './memory-reading';
import type { Entry, Finding, Report, Store } from './report';
import { timestamp } from './summary';

/** Marks the locked entries of a report, and adds a finding for each lock that is broken. */
export function withLocks(
  report: Report,
  memory: Memory,
  locks: readonly Lock[],
  settings: RuleSettings,
): Report {
  const stores = [...report.stores, ...goneStores(memory, locks)].map((store) => {
    const { documents = [], isPartial } = memory.stores.find(({ path }) => path === store.path) ?? {};
    // Otherwise the index may be there and not have been read.
    const hasIndex = store.kind === 'memory' && !isPartial;
    const layout = layoutAt(store.path);
    const index = documents.find(({ file }) => isIndexFile(file, layout))?.text ?? null;
    const damageTo = (lock: Lock, text: string | null): BrokenLock['damage'] | undefined => {
      if (!isIntact(lock, text)) return currentTextOf(lock, text) === null ? 'gone' : 'text';
      if (hasIndex && !hasLockedIndexLines(lock, index)) return 'index-line';
      return missingDenyRules(lock, lockRulesAt).length > 0 ? 'deny-rule' : undefined;
    };
    return locksOn(store.path, locks).reduce((marked, lock) => {
      const text = documents.find(({ file }) => file === lock.file)?.text ?? null;
      const damage = damageTo(lock, text);
      const findings = damage
        ? findingsOnLock({ name: nameOf(lock), since: timestamp(lock.time), damage }, settings)
        : [];
      return mark(marked, lock, text, findings);
    }, store);
  });
  return { ...report, stores };
}

function mark(store: Store, lock: Lock, text: string | null, findings: readonly Finding[]): Store {
  const { file, section } = lock;
  const span = section === null || text === null ? undefined : spanOf(lock, text);
  const entry = store.entries.find(
    (one) => one.file === file && (section === null || (one.kind === 'section' && one.line === span?.line)),
  );
  const first = entry && (bodyOf(entry.statements)[0] ?? entry.statements[0]);
  const locked = (one: Entry): Entry => ({
    ...one,
    locked: true,
    statements: one.statements.map((it) =>
      it === first ? { ...it, findings: [...findings, ...it.findings] } : it,
    ),
  });
  const loose = first
    ? []
    : findings.map((finding) => ({ ...finding, file, line: span?.line ?? 1, section }));
  return {
    ...store,
    entries: store.entries.map((one) => (one === entry ? locked(one) : one)),
    findings: [...store.findings, ...loose],
  };
}

/** The workspace's stores that have a lock and no folder or file any more. */
function goneStores({ locations, stores }: Memory, locks: readonly Lock[]): Store[] {
  const ofSubagents = [...new Set(locks.map(({ store }) => store))]
    .filter(
      (path) =>
        locations.looked.includes(dirname(path)) && !locations.stores.some((one) => one.path === path),
    )
    .map((path) => ({ path, label: msg('{0} (subagent)', basename(path)), globs: undefined }));
  return [...locations.stores, ...ofSubagents]
    .filter(({ path }) => !stores.some((store) => store.path === path) && locksOn(path, locks).length > 0)
    .map(({ path, label, globs }) => ({
      agent: agentIdAt(path),
      path,
      label,
      kind: globs ? 'instructions' : 'memory',
      entries: [],
      findings: [],
    }));
}
