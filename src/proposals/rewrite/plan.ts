// Turns the chosen changes of a rewrite into one plan.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { t } from '@vscode/l10n';
import { layoutAt } from '../../agents/registry';
import { joinBytes, splitBytes } from '../../edits/byte-lines';
import { currentBytes } from '../../edits/memory-files';
import { bytesOf, EMPTY_PLAN, fileChange, type FileChange, type Plan } from '../../edits/plan';
import { Refusal } from '../../history/refusal';
import { groupBy } from '../../language/groups';
import { msg } from '../../language/translatable';
import { linesOf } from '../../memory/document';
import { indexFileOf, isIndexFile, type Layout } from '../../memory/layout';
import { parseMemory, statementKey } from '../../memory/statements';
import { quoted } from '../../rules/wording';
import { indexLine, mentionsOf, unlisted, withLine } from '../index-lines';
import { linesOfSlots, type Block, type Slot } from './blocks';
import { differingIn, follows, slotsIn, type Offer, type RewriteChange, type RewrittenFile } from './changes';

/** For each side of a file: the change that takes the block on a line. */
type Taken = (side: 'removed' | 'added', block: Block | undefined) => RewriteChange | undefined;

export function planTaking(offer: Offer, ids: readonly string[]): Plan {
  const { store } = offer;
  const layout = layoutAt(store);
  const byId = new Map(offer.changes.map((change) => [change.id, change]));
  const chosen = [...new Set(ids)].map((id) => {
    const change = byId.get(id);
    if (!change)
      throw new Refusal(t('This rewrite has no change {0}. Compare again to see its changes.', id));
    if (change.blocked !== null) throw new Refusal(t('Change {0} cannot be taken: {1}', id, change.blocked));
    return change;
  });
  const byLine = new Map(
    chosen.flatMap((change) =>
      (['removed', 'added'] as const).flatMap((side) =>
        change[side].map(({ file, line }) => [`${side} ${line} ${file}`, change] as const),
      ),
    ),
  );
  const touched = new Set(
    chosen.flatMap(({ removed, added }) => [...removed, ...added].map(({ file }) => file)),
  );
  const bytesNow = (file: string): Buffer | null =>
    existsSync(store) ? currentBytes({ store, file }) : null;
  const changes = offer.files
    .filter(({ file }) => touched.has(file))
    .map((rewritten) => {
      const { file } = rewritten;
      const before = bytesNow(file);
      if (isChanged(rewritten, before)) throw new Refusal(describeChangedSince(file));
      const taken: Taken = (side, block) => block && byLine.get(`${side} ${block.line} ${file}`);
      return fileChange({ store, file }, before, composed(rewritten, before, taken, layout));
    });
  const files = withIndex(changes, offer, layout, bytesNow)
    .filter(({ before, after }) => before !== after)
    .map((change): FileChange => ({ ...change, action: 'rewrite' }));
  const label =
    chosen.length === 1
      ? msg('Take 1 change of a rewrite')
      : msg('Take {0} changes of a rewrite', chosen.length);
  return { ...EMPTY_PLAN, label, stores: [store], files, subjects: files.map(({ file }) => file) };
}

/** Blocks the changes to files that are no longer as they were compared. */
export function withChangedFilesBlocked(offer: Offer): Offer {
  const { store } = offer;
  const changed = new Set(
    offer.files.flatMap((one) => {
      try {
        return isChanged(one, existsSync(store) ? currentBytes({ store, file: one.file }) : null)
          ? one.file
          : [];
      } catch {
        return one.file;
      }
    }),
  );
  const changes = offer.changes.map((change) => {
    const first = [...change.removed, ...change.added].find(({ file }) => changed.has(file));
    return first ? { ...change, blocked: change.blocked ?? describeChangedSince(first.file) } : change;
  });
  return { ...offer, changes };
}

function isChanged({ before }: RewrittenFile, bytes: Buffer | null): boolean {
  if (before === null || bytes === null) return before !== bytes;
  return linesOf(before).join('\n') !== linesOf(bytes.toString()).join('\n');
}

function describeChangedSince(file: string): string {
  return t('{0} has changed since the comparison.', file);
}

/** The file with the taken differences. The lines that stay keep their bytes. Null if nothing is left of it. */
function composed(file: RewrittenFile, bytes: Buffer | null, taken: Taken, layout: Layout): Buffer | null {
  const all = slotsIn(file, layout);
  const differing = differingIn(all);
  const isThere = (side: 'removed' | 'added', block: Block): boolean => {
    if (!follows(block, differing, file)) return (taken(side, block) !== undefined) === (side === 'added');
    const scope = block.kind === 'frontmatter' ? [...differing].filter((one) => one !== block) : block.scope;
    return scope.some((one) => isThere(side, one));
  };
  const slots = inReadingOrder(all, taken).filter(({ before, after }) =>
    before ? after !== undefined || isThere('removed', before) : after && isThere('added', after),
  );
  if (slots.length === 0 && file.after === null && !isIndexFile(file.file, layout)) return null;

  const { mark, lines: old } = splitBytes(bytes ?? Buffer.alloc(0));
  const ending = old.find((line) => line.ending !== '')?.ending ?? '\n';
  const now = linesOf(file.after ?? '').map((line) => ({
    content: Buffer.from(line).toString('latin1'),
    ending,
  }));
  const lines = linesOfSlots(slots, old, now, { content: '', ending });
  const result = joinBytes({ mark, lines });
  refuseIfMisread(file.file, slots, result);
  return result;
}

/** A rewording takes the place of what it replaces. Under a new heading, all new text stays together. */
function inReadingOrder(slots: readonly Slot[], taken: Taken): Slot[] {
  return [...groupBy(slots, ({ hunk }) => hunk).values()].flatMap((hunk) => {
    const added = hunk.filter(({ before }) => !before);
    const removed = hunk.filter(({ before }) => before);
    const leading = [...removed, ...added].filter(
      ({ before, after }) => (before ?? after)?.kind === 'frontmatter',
    );
    const [old, now] = [removed, added].map((side) => side.filter((slot) => !leading.includes(slot))) as [
      Slot[],
      Slot[],
    ];
    if (now.some(({ after }) => after?.kind !== 'statement' && after?.kind !== 'code'))
      return [...leading, ...old, ...now];
    const ordered = [...leading];
    let waiting: Slot[] = [];
    for (const slot of now) {
      waiting.push(slot);
      const change = taken('added', slot.after);
      const last = change ? old.findLastIndex(({ before }) => taken('removed', before) === change) : -1;
      if (last < 0) continue;
      ordered.push(...old.splice(0, last + 1), ...waiting);
      waiting = [];
    }
    return [...ordered, ...old, ...waiting];
  });
}

/** A statement must not run into its neighbour, nor gain or lose a lead-in such as "Never run:". */
function refuseIfMisread(file: string, slots: readonly Slot[], result: Buffer): void {
  const read = groupBy(parseMemory(result.toString()).statements, ({ text }) => statementKey(text));
  for (const { before, after } of slots) {
    const meant = [before?.statement, after?.statement].filter((one) => one !== undefined);
    const [first] = meant;
    const isIntact = meant.some(({ text, bannedBy }) =>
      read.get(statementKey(text))?.some((one) => (one.bannedBy === undefined) === (bannedBy === undefined)),
    );
    if (first && !isIntact)
      throw new Refusal(
        t(
          'With only these changes, {0} would mean something else in {1}. Take the changes around it too.',
          quoted(first.text),
          file,
        ),
      );
  }
}

/** Keeps the index true to the files: a deleted file loses its line, and a new one gets a plain link if it has none. */
function withIndex(
  changes: readonly FileChange[],
  { store, files }: Offer,
  layout: Layout,
  bytesNow: (file: string) => Buffer | null,
): FileChange[] {
  const planned = changes.find(({ file }) => isIndexFile(file, layout));
  const entries = changes.filter((change) => change !== planned);
  const [gone, added] = [
    entries.filter(({ after }) => after === null),
    entries.filter(({ before }) => before === null),
  ];
  if (!layout.index || (!planned && gone.length + added.length === 0)) return [...changes];
  const proposed = files.find(({ file }) => isIndexFile(file, layout));
  const file = proposed?.file ?? indexFileOf(layout);
  const before = planned ? bytesOf(planned.before) : bytesNow(file);
  let after = gone.reduce(
    (index, one) => unlisted(one.file, index, layout),
    planned ? bytesOf(planned.after) : before,
  );
  const isIn = (index: Buffer | null, entry: string): boolean => mentionsOf(entry, index, layout).length > 0;
  // Without a line, the agent would no longer find a rule that moved to a new file.
  for (const entry of added)
    if (!isIn(after, entry.file) && (before !== null || proposed))
      after = withLine(
        indexLine(entry.file, posix.basename(entry.file, '.md'), undefined, layout.index),
        after,
      );
  const missing = files.find(
    (one) =>
      one.before === null &&
      !added.some((entry) => entry.file === one.file) &&
      one.file !== file &&
      !existsSync(join(store, one.file)) &&
      isIn(after, one.file) &&
      !isIn(before, one.file),
  );
  if (missing)
    throw new Refusal(t('The index would link to {0}. Take a change that adds that file too.', missing.file));
  return [...entries, fileChange({ store, file }, before, after)];
}
