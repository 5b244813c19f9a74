import { t } from '@vscode/l10n';
import { gistOf } from '../language/comparison/likeness';
import { addsNothing, MUTUAL_SHARE, saysTheSame } from '../language/comparison/sameness';
import { weightOf } from '../language/terms';
import { opensWithExplanation } from '../memory/explanations';
import { linesOfEntry, compareScopes } from '../memory/scope';
import { rewordedLessons } from './reworded-lessons';
import {
  notesOf,
  placeOfNote,
  type EntryNote,
  type PairResult,
  type StoreRule,
  type WholeStore,
} from './store-rule';

/** A shorter fact, such as "Status: done", is true of many things. An order can be shorter, as in "Never use yarn". */
const MIN_FACT_WEIGHT = 3;
const MIN_ORDER_WEIGHT = 1.4;
/** How many earlier statements with a term are compared. The limit keeps a store of near copies fast. */
const MAX_CANDIDATES = 4;
const INSISTS = /^[*_]*(?:always|prefer)\b/i;
/** These statements depend on the text around them: a step, the reason for a rule, the opening of a list. */
const STEP = /^\s*\d+[.)]\s/;
const DEPENDENT = /^[*_]*(?:see|related|source)\b|[:：][*_]*$/i;

/** A statement that repeats another, or a second index line for one file. The later one gets the finding. */
export const duplicate: StoreRule = {
  id: 'duplicate',
  check: (store) => {
    const copies = copiesIn(store);
    return [...copies, ...rewordedLessons(store, copies)].map((copy) => ({
      ...copy,
      message: copy.other.reworded
        ? t('{0}:{1} gives the same lesson in other words.', copy.other.file, copy.other.line)
        : t('{0}:{1} says the same.', copy.other.file, copy.other.line),
    }));
  },
};

function copiesIn(store: WholeStore): PairResult[] {
  return [...repeatedNotes(store), ...repeatedListings(store)].map(([note, earlier]) => {
    const other = { ...placeOfNote(earlier), apart: nearness(note, earlier) === 'apart' };
    return { ...placeOfNote(note), rank: 'normal', other };
  });
}

/** Two texts that share most terms share one of their rarest, so only those are looked up. */
function repeatedNotes({ entries }: WholeStore): [EntryNote, EntryNote][] {
  const notes = notesOf(entries);
  const counts = new Map<string, { order: number; uses: number; notes: EntryNote[] }>();
  const terms = notes.map(({ statement }) =>
    Array.from(gistOf(statement.text).terms, (term) => {
      let count = counts.get(term);
      if (!count) counts.set(term, (count = { order: counts.size, uses: 0, notes: [] }));
      count.uses++;
      return count;
    }),
  );
  return notes.flatMap((note, at): [EntryNote, EntryNote][] => {
    const own = terms[at] ?? [];
    const rarest = own
      .sort((a, b) => a.uses - b.uses || a.order - b.order)
      .slice(0, own.length * (1 - MUTUAL_SHARE) + 1);
    const shared = rarest.filter(({ uses }) => uses > 1);
    if (shared.length === 0 || !standsAlone(note)) return [];
    const candidates = new Set(shared.flatMap((count) => count.notes.slice(-MAX_CANDIDATES)));
    const earlier = [...candidates].find((other) => isCopy(note, other));
    if (earlier) return [[note, earlier]];
    for (const count of shared) count.notes.push(note);
    return [];
  });
}

function standsAlone({ entry, statement: { text, line } }: EntryNote): boolean {
  const { terms, halt } = gistOf(text);
  if (
    weightOf(terms) < (halt || INSISTS.test(text) ? MIN_ORDER_WEIGHT : MIN_FACT_WEIGHT) ||
    opensWithExplanation(text, entry.layout) ||
    DEPENDENT.test(text)
  )
    return false;
  return !STEP.test(linesOfEntry(entry)[line - entry.line] ?? '');
}

function isCopy(a: EntryNote, b: EntryNote): boolean {
  // Only the index is loaded, so it repeats what matters most in a topic on purpose.
  if (a.entry.kind !== b.entry.kind || !saysTheSame(a.statement.text, b.statement.text)) return false;
  return nearness(a, b) !== undefined;
}

function nearness(a: EntryNote, b: EntryNote): ReturnType<typeof compareScopes> {
  return compareScopes(a, b, gistOf(a.statement.text).halt !== undefined || INSISTS.test(a.statement.text));
}

function repeatedListings({ entries }: WholeStore): [EntryNote, EntryNote][] {
  const entry = entries.find(({ kind }) => kind === 'index');
  const firsts = new Map<string, EntryNote>();
  return (entry?.statements ?? []).flatMap((statement): [EntryNote, EntryNote][] => {
    const [file, ...more] = statement.links;
    if (!entry || file === undefined || more.length > 0 || statement.kind !== 'item') return [];
    const first = firsts.get(file);
    if (!first) firsts.set(file, { entry, statement });
    const [a, b] = [statement.text, first?.statement.text ?? ''];
    const isSame = first && (addsNothing(a, b) || addsNothing(b, a) || saysTheSame(a, b));
    return isSame ? [[{ entry, statement }, first]] : [];
  });
}
