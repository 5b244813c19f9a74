// Splits a rewrite into changes that can be taken one at a time.
import { t } from '@vscode/l10n';
import { isFlagged, type ComparedStatement, type Fate, type Rewrite } from '../../audit/compare/comparison';
import type { Finding } from '../../audit/report';
import { nameOf, spanOf, type Lock } from '../../history/locks';
import { sameContent } from '../../memory/content';
import type { MemoryDocument } from '../../memory/document';
import { memoryPatternsOf, type Layout } from '../../memory/layout';
import { resolverFor } from '../../memory/links';
import { statementKey } from '../../memory/statements';
import { urgencyOf } from '../../rules/rule';
import { matchesAny } from '../../transcripts/globs';
import { digest } from '../../transcripts/stamp';
import { differencesIn, groupsOf, rowKey, type Difference, type RewrittenFile } from './differences';

export interface ChangedText {
  readonly file: string;
  readonly line: number;
  readonly text: string;
}

/** `compare --json` prints it, so fields may be added but never removed. */
export interface RewriteChange {
  /** It lasts while the change removes and adds the same text in the same files. */
  readonly id: string;
  /** `kept` is text that only moves. */
  readonly fate: Fate;
  /** Their lines are those in the store. */
  readonly removed: readonly ChangedText[];
  /** Their lines are those in the rewrite. */
  readonly added: readonly ChangedText[];
  readonly findings: readonly Finding[];
  /** Why it cannot be taken, or null. */
  readonly blocked: string | null;
}

/** What can be taken of a rewrite into one store. Plain data. */
export interface Offer {
  readonly store: string;
  readonly files: readonly RewrittenFile[];
  /** Flagged ones first. */
  readonly changes: readonly RewriteChange[];
}

export interface Target {
  readonly store: string;
  readonly layout: Layout;
  readonly documents: readonly MemoryDocument[];
  readonly locks: readonly Lock[];
}

const ID_LENGTH = 6;

export function offerOf({ statements, documents }: Rewrite, target: Target): Offer {
  const { store, layout } = target;
  const [before, after, local] = [documents.before, documents.after, target.documents].map(
    (side) => new Map(side.map(({ file, text }) => [file, text])),
  ) as [Map<string, string>, Map<string, string>, Map<string, string>];
  const outdated = new Set<string>();
  const files = [...new Set([...before.keys(), ...after.keys()])].flatMap((file): RewrittenFile[] => {
    const [was, is, here] = [before.get(file) ?? null, after.get(file) ?? null, local.get(file) ?? null];
    const isDone = sameContent(was, is, layout) || sameContent(here, is, layout);
    if (isDone || !matchesAny(memoryPatternsOf(layout), file)) return [];
    if (here !== null && !sameContent(was, here, layout)) outdated.add(file);
    return [{ file, before: outdated.has(file) ? was : here, after: is }];
  });
  const resolve = resolverFor([...before.keys(), ...after.keys(), ...local.keys()]);
  const rows = new Map(statements.map((row) => [rowKey(row.fate !== 'dropped', row.file, row.text), row]));
  const rowOf = ({ isAdded, file, block }: Difference): ComparedStatement | undefined =>
    rows.get(rowKey(isAdded, file.file, block.statement?.text ?? ''));
  const differences = files.flatMap((file) => differencesIn(file, files, layout, resolve));
  const ids = new Set<string>();
  const changes = groupsOf(differences, rowOf).map((group): RewriteChange => {
    const textsOf = (isAdded: boolean): ChangedText[] =>
      group
        .filter((one) => one.isAdded === isAdded)
        .map(({ file: { file }, block }) => ({
          file,
          line: block.line,
          text: block.statement?.text ?? block.source,
        }));
    const own = group.flatMap((one) => rowOf(one) ?? []);
    let id = digest(...group.flatMap(({ isAdded, file, block }) => [String(isAdded), file.file, block.key]));
    while (ids.has(id.slice(0, ID_LENGTH))) id = digest(id);
    ids.add((id = id.slice(0, ID_LENGTH)));
    const stale = group.find(({ file }) => outdated.has(file.file))?.file.file;
    const lock = target.locks.find((one) => group.some((difference) => touches(one, difference)));
    return {
      id,
      fate: fateOf(group, own),
      removed: textsOf(false),
      added: textsOf(true),
      findings: own.flatMap(({ findings }) => findings).sort((a, b) => urgencyOf(a) - urgencyOf(b)),
      blocked: lock
        ? t('{0} is locked.', nameOf(lock))
        : stale === undefined
          ? null
          : t('{0} in this store differs from the version that was rewritten.', stale),
    };
  });
  return { store, files, changes: changes.sort((a, b) => Number(isFlagged(b)) - Number(isFlagged(a))) };
}

function fateOf(group: readonly Difference[], rows: readonly ComparedStatement[]): Fate {
  const [added, removed] = [group.filter(({ isAdded }) => isAdded), group.filter(({ isAdded }) => !isAdded)];
  if (added.length === 0) return 'dropped';
  if (rows.some(({ fate }) => fate === 'promoted')) return 'promoted';
  if (removed.length === 0) return 'new';
  const textsOf = (side: readonly Difference[]): string =>
    side
      .map(({ block }) =>
        block.kind === 'statement' ? statementKey(block.statement?.text ?? '') : block.key,
      )
      .join('\n');
  if (textsOf(added) === textsOf(removed)) return 'kept';
  return removed.length > added.length ? 'merged' : 'reworded';
}

/** Applying a plan checks the locks again, and also catches what is added to a locked section. */
function touches(lock: Lock, { file, block, isAdded, lists }: Difference): boolean {
  if (lock.section === null)
    return lock.file === file.file || (lock.indexLines.length > 0 && lists.includes(lock.file));
  const span = lock.file === file.file ? spanOf(lock, (isAdded ? file.after : file.before) ?? '') : undefined;
  return span !== undefined && span.line <= block.line && block.line <= span.endLine;
}
