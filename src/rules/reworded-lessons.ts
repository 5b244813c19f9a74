// Each correction tends to leave one more entry with the same lesson in new words.
import { addTo } from '../language/groups';
import { memoized } from '../language/memoized';
import { differsInOneName, pointsOf } from '../language/comparison/points';
import { reversal } from '../language/comparison/reversals';
import { hasLiterals } from '../language/comparison/sameness';
import { isSpecific, termsOf } from '../language/terms';
import { isExplanation } from '../memory/explanations';
import { compareScopes } from '../memory/scope';
import { notesOf, placeOfNote, type EntryNote, type PairResult, type WholeStore } from './store-rule';

/** The share of each lesson's stems that the other must have. Lower joins lessons that only share a subject. */
const MUTUAL_SHARE = 0.7;
const MIN_SHARED = 3;
/** Joins "assume" and "assumption", which terms keep apart. */
const STEM_LENGTH = 5;
/** How many earlier entries with a stem are compared. The limit keeps a store of similar entries fast. */
const MAX_CANDIDATES = 6;

const stemsOf = memoized((text) => {
  const terms = [...termsOf(text.replace(/\bnot (?=clear|sure|certain|safe|known)/gi, 'un'))];
  return new Set(
    terms.filter((term) => isSpecific(term) || term === 'ask').map((term) => term.slice(0, STEM_LENGTH)),
  );
});

/** A topic's lesson is its first statement, if that is a rule. All copies point to the first entry that gives it. */
export function rewordedLessons({ entries }: WholeStore, copies: readonly PairResult[]): PairResult[] {
  const copied = new Set(copies.map(({ file, line }) => `${file}:${line}`));
  const byStem = new Map<string, EntryNote[]>();
  const firsts = new Map<EntryNote, EntryNote>();
  return entries.flatMap((entry): PairResult[] => {
    const [note] = entry.kind === 'topic' ? notesOf([entry]) : [];
    if (!note || copied.has(`${entry.file}:${note.statement.line}`)) return [];
    const stems = [...stemsOf(note.statement.text)];
    const candidates = new Set(stems.flatMap((stem) => byStem.get(stem)?.slice(-MAX_CANDIDATES) ?? []));
    const earlier = [...candidates].find((other) => isSameLesson(note, other));
    for (const stem of stems) addTo(byStem, stem, note);
    if (!earlier) return [];
    const first = firsts.get(earlier) ?? earlier;
    firsts.set(note, first);
    return [
      {
        ...placeOfNote(note),
        rank: 'normal',
        other: { ...placeOfNote(first), apart: false, reworded: true },
      },
    ];
  });
}

function isSameLesson(a: EntryNote, b: EntryNote): boolean {
  const [one, other] = [a.statement.text, b.statement.text];
  const [own, others] = [stemsOf(one), stemsOf(other)];
  const common = [...own].filter((stem) => others.has(stem)).length;
  if (common < MIN_SHARED || common < MUTUAL_SHARE * Math.max(own.size, others.size)) return false;
  // Where each has a word of its own, as "staging" and "production", a short lesson is about another thing.
  if (common < Math.min(own.size, others.size) && common < 2 * MIN_SHARED) return false;
  const pairs = pointsOf(one).flatMap((point) => pointsOf(other).map((it) => [point, it] as const));
  return (
    [a, b].every(isLesson) &&
    hasLiterals(one, other) &&
    hasLiterals(other, one) &&
    compareScopes(a, b, true) !== undefined &&
    !pairs.some(([x, y]) => differsInOneName(x, y) || reversal(x.text, y.text) === 'reverses')
  );
}

function isLesson({ entry, statement: { text } }: EntryNote): boolean {
  if (isExplanation(text, entry.layout)) return false;
  return entry.type === 'feedback' || pointsOf(text).some((point) => point.force().isRule);
}
