// Turns the chosen changes of a rewrite into one plan.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { t } from '@vscode/l10n';
import { layoutAt } from '../../agents/registry';
import { bytesNow } from '../../edits/memory-files';
import { bytesOf, EMPTY_PLAN, fileChange, type FileChange, type Plan } from '../../edits/plan';
import { Refusal } from '../../history/refusal';
import { msg } from '../../language/translatable';
import { linesOf } from '../../memory/document';
import { indexFileOf, isIndexFile, type Layout } from '../../memory/layout';
import { indexLine, mentionsOf, unlisted, withLine } from '../index-lines';
import type { Offer } from './changes';
import type { RewrittenFile } from './differences';
import { withTakenChanges, type Taken } from './taken-text';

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

  const changes = offer.files
    .filter(({ file }) => touched.has(file))
    .map((rewritten) => {
      const { file } = rewritten;
      const before = bytesNow({ store, file });
      if (isChanged(rewritten, before)) throw new Refusal(describeChangedSince(file));
      const taken: Taken = (side, block) => block && byLine.get(`${side} ${block.line} ${file}`);
      return fileChange({ store, file }, before, withTakenChanges(rewritten, before, taken, layout));
    });
  const files = withIndex(changes, offer, layout)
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
        return isChanged(one, bytesNow({ store, file: one.file })) ? one.file : [];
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

/** Keeps the index true to the files: a deleted file loses its line, and a new one gets a plain link if it has none. */
function withIndex(changes: readonly FileChange[], { store, files }: Offer, layout: Layout): FileChange[] {
  const planned = changes.find(({ file }) => isIndexFile(file, layout));
  const entries = changes.filter((change) => change !== planned);
  const [gone, added] = [
    entries.filter(({ after }) => after === null),
    entries.filter(({ before }) => before === null),
  ];
  if (!layout.index || (!planned && gone.length + added.length === 0)) return [...changes];
  const proposed = files.find(({ file }) => isIndexFile(file, layout));
  const file = proposed?.file ?? indexFileOf(layout);
  const before = planned ? bytesOf(planned.before) : bytesNow({ store, file });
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
