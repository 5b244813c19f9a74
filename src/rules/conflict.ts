import { t } from '@vscode/l10n';
import { assertionsOf, type Assertion } from '../language/assertions';
import { nearnessOf } from '../memory/scope';
import {
  notesOf,
  placeOfNote,
  type EntryNote,
  type Pairing,
  type StoreRule,
  type WholeStore,
} from './store-rule';
import { quoted } from './wording';

/** How many earlier notes on a subject are compared. It keeps a long log of one value linear. */
const MAX_RIVALS = 4;

interface Clash extends Pairing {
  readonly isOrder: boolean;
  /** The other note's. */
  readonly words: string;
}

/** Two notes on one subject, with opposite orders or different values. It sits on the later of the two. */
export const conflict: StoreRule = {
  id: 'conflict',
  check: (store) =>
    clashesIn(store).map(({ isOrder, words, ...pairing }) => {
      const where = `${pairing.other.file}:${pairing.other.line}`;
      const message = isOrder
        ? t('{0} says the opposite: {1}', where, words)
        : t('{0} gives another value: {1}', where, words);
      return { ...pairing, message };
    }),
};

function clashesIn({ entries }: WholeStore): Clash[] {
  const bySubject = new Map<string, (EntryNote & Assertion)[]>();
  const clashes: Clash[] = [];
  for (const note of notesOf(entries)) {
    let rival: (EntryNote & Assertion) | undefined;
    for (const assertion of assertionsOf(note.statement.text)) {
      const own = { ...note, ...assertion };
      const earlier = bySubject.get(assertion.subject);
      rival ??= earlier?.slice(-MAX_RIVALS).findLast((other) => contradicts(own, other));
      if (earlier) earlier.push(own);
      else bySubject.set(assertion.subject, [own]);
    }
    if (!rival) continue;
    const other = {
      ...placeOfNote(rival),
      apart: nearnessOf(note, rival, rival.kind === 'order') === 'apart',
    };
    clashes.push({
      ...placeOfNote(note),
      rank: 'normal',
      other,
      isOrder: rival.kind === 'order',
      words: quoted(rival.statement.text),
    });
  }
  return clashes;
}

function contradicts(a: EntryNote & Assertion, b: EntryNote & Assertion): boolean {
  return (
    a.value !== b.value && a.statement !== b.statement && nearnessOf(a, b, a.kind === 'order') !== undefined
  );
}
