// Builds a file with only the taken changes of a rewrite.
import { t } from '@vscode/l10n';
import { joinBytes, splitBytes } from '../../edits/byte-lines';
import { Refusal } from '../../history/refusal';
import { groupBy } from '../../language/groups';
import { linesOf } from '../../memory/document';
import { isIndexFile, type Layout } from '../../memory/layout';
import { parseMemory, statementKey } from '../../memory/statements';
import { quoted } from '../../rules/wording';
import { linesOfSlots, type Block, type Slot } from './blocks';
import type { RewriteChange } from './changes';
import { differingIn, follows, slotsIn, type RewrittenFile } from './differences';

/** For each side of a file: the change that takes the block on a line. */
export type Taken = (side: 'removed' | 'added', block: Block | undefined) => RewriteChange | undefined;

/** The file with the taken differences. The lines that stay keep their bytes. Null if nothing is left of it. */
export function withTakenChanges(
  file: RewrittenFile,
  bytes: Buffer | null,
  taken: Taken,
  layout: Layout,
): Buffer | null {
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
