import { assertionsOf, type Assertion } from '../language/assertions';
import { nearnessOf } from '../memory/scope';
import { notesOf, placeOfNote, type Note, type PlacedRemark, type StoreRule } from './store-rule';
import { quoted } from './wording';

/** How many earlier notes on a subject are compared. It keeps a long log of one value linear. */
const MAX_RIVALS = 4;

/** Two notes on one subject, with opposite orders or different values. It sits on the later of the two. */
export const conflict: StoreRule = {
  id: 'conflict',
  check: ({ entries }) => {
    const bySubject = new Map<string, (Note & Assertion)[]>();
    const remarks: PlacedRemark[] = [];
    for (const note of notesOf(entries)) {
      let rival: (Note & Assertion) | undefined;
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
      const how = rival.kind === 'order' ? 'says the opposite' : 'gives another value';
      const message = `${other.file}:${other.line} ${how}: ${quoted(rival.statement.text)}`;
      remarks.push({ ...placeOfNote(note), rank: 'normal', message, other });
    }
    return remarks;
  },
};

function contradicts(a: Note & Assertion, b: Note & Assertion): boolean {
  return (
    a.value !== b.value && a.statement !== b.statement && nearnessOf(a, b, a.kind === 'order') !== undefined
  );
}
