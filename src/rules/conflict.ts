import { t } from '@vscode/l10n';
import { assertionsOf, type Assertion } from '../language/assertions';
import { compareScopes } from '../memory/scope';
import {
  notesOf,
  placeOfNote,
  type EntryNote,
  type PairResult,
  type StoreRule,
  type WholeStore,
} from './store-rule';
import { quoted } from './wording';

/** How many earlier notes on a subject are compared. It keeps a long log of one value linear. */
const MAX_CANDIDATES = 4;

interface Conflict extends PairResult {
  readonly isOrder: boolean;
  /** The other note's. */
  readonly words: string;
}

/** Two notes on one subject, with opposite orders or different values. It sits on the later of the two. */
export const conflict: StoreRule = {
  id: 'conflict',
  check: (store) =>
    conflictsIn(store).map(({ isOrder, words, ...pairing }) => {
      const where = `${pairing.other.file}:${pairing.other.line}`;
      const message = isOrder
        ? t('{0} says the opposite: {1}', where, words)
        : t('{0} gives another value: {1}', where, words);
      return { ...pairing, message };
    }),
};

function conflictsIn({ entries }: WholeStore): Conflict[] {
  const bySubject = new Map<string, (EntryNote & Assertion)[]>();
  const conflicts: Conflict[] = [];
  for (const note of notesOf(entries)) {
    let opposite: (EntryNote & Assertion) | undefined;
    for (const assertion of assertionsOf(note.statement.text)) {
      const own = { ...note, ...assertion };
      const earlier = bySubject.get(assertion.subject);
      opposite ??= earlier?.slice(-MAX_CANDIDATES).findLast((other) => contradicts(own, other));
      if (earlier) earlier.push(own);
      else bySubject.set(assertion.subject, [own]);
    }
    if (!opposite) continue;
    const other = {
      ...placeOfNote(opposite),
      apart: compareScopes(note, opposite, opposite.kind === 'order') === 'apart',
    };
    conflicts.push({
      ...placeOfNote(note),
      rank: 'normal',
      other,
      isOrder: opposite.kind === 'order',
      words: quoted(opposite.statement.text),
    });
  }
  return conflicts;
}

function contradicts(a: EntryNote & Assertion, b: EntryNote & Assertion): boolean {
  return (
    a.value !== b.value && a.statement !== b.statement && compareScopes(a, b, a.kind === 'order') !== undefined
  );
}
