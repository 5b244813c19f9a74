import { t } from '@vscode/l10n';
import { assertionsOf, type Assertion } from '../language/comparison/assertions';
import { addTo } from '../language/groups';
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

/** How many earlier statements on a subject are compared. The limit keeps a long log of values fast. */
const MAX_CANDIDATES = 4;

interface Conflict extends PairResult {
  readonly isOrder: boolean;
  /** The text of the other statement, in quotation marks. */
  readonly words: string;
}

/** Two statements on one subject, with opposite orders or different values. The later one gets the finding. */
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
      addTo(bySubject, assertion.subject, own);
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
    a.value !== b.value &&
    a.statement !== b.statement &&
    compareScopes(a, b, a.kind === 'order') !== undefined
  );
}
