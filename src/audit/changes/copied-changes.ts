// An agent may save one note to several files. That is one change to review.
import { withoutCitations, type Layout } from '../../memory/layout';
import { statementKey } from '../../memory/statements';
import type { Store } from '../report';
import type { Change } from './review';

/** Sets `copyOf` on each change of a store that only adds or removes copies of what one other change does. */
export function withCopiesMarked(
  changes: readonly Change[],
  store: Store | undefined,
  layout: Layout,
): readonly Change[] {
  const noteAt = new Map<string, string>(
    store?.entries.flatMap(({ file, statements }) =>
      statements.flatMap(({ line, copies: [first] = [] }) =>
        first ? [[`${file}:${line}`, `${first.file}:${first.line}`] as const] : [],
      ),
    ),
  );
  if (noteAt.size === 0) return changes;
  const ranked = changes
    .map((change) => {
      const { file, added, removed, findings } = change;
      const places = added.map(({ line }) => `${file}:${line}`);
      const notes = new Set([
        ...places.map((place) => noteAt.get(place) ?? place),
        ...removed.map(({ text }) => `-${statementKey(withoutCitations(text, layout))}`),
      ]);
      const shown = places.filter((place) => notes.has(place)).length;
      return { change, notes, shown, isFlagged: findings.length > 0 };
    })
    .sort(
      (a, b) => Number(b.isFlagged) - Number(a.isFlagged) || b.notes.size - a.notes.size || b.shown - a.shown,
    );
  const originals: typeof ranked = [];
  return ranked.map((one) => {
    const mayBeCopy = !one.isFlagged && one.notes.size > 0 && one.change.kind !== 'deleted';
    const original =
      mayBeCopy && originals.find(({ notes }) => [...one.notes].every((note) => notes.has(note)));
    if (original) return { ...one.change, copyOf: original.change.file };
    originals.push(one);
    return one.change;
  });
}
