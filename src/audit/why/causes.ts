// Answers "why does my agent do this?" from the files alone. A transcript only adds the user's own words for a note.
import { t } from '@vscode/l10n';
import MiniSearch from 'minisearch';
import { Refusal } from '../../history/refusal';
import { complaintOf } from '../../language/search/complaints';
import { hasCue } from '../../language/cues';
import { ASKING, DISTRUSTING, STOPPING } from '../../language/search/related-words';
import { mayHaveTypo, subjectToken, tokensOf } from '../../language/search/search-words';
import type { Loading } from '../loading';
import type { Audit } from '../pipeline';
import type { Statement } from '../report';
import { sectionsOf, type PossibleCause } from './sections';

/** A statement that may cause a behaviour. `why --json` prints it. */
export interface Cause extends Statement {
  readonly store: string;
  readonly file: string;
  readonly loading: Loading;
}

const MAX_CAUSES = 10;
/** The limit is above any question typed by hand. */
const MAX_QUESTION_LENGTH = 2000;
/** Results under this share of the best score are left out. They match one common word of several. */
const MIN_SHARE_OF_BEST = 0.2;
/** How much a match counts in each place. `said` is the user's message that a statement came from. */
const FIELD_WEIGHTS = { text: 1, said: 0.25, about: 0.7, body: 0.6 };
/** Each further result of one section, and of one entry, counts this much less, so that one note does not fill the list. */
const [SAME_SECTION, SAME_ENTRY] = [0.65, 0.85];
const LOADING_WEIGHTS: Readonly<Record<Loading, number>> = {
  always: 1,
  'for-some-paths': 0.95,
  'index-line': 1,
  'on-demand': 0.95,
  'cut-off': 0.8,
  unlisted: 0.85,
};
/** Every firm halting statement has this token, which answers a refusal that names no subject. */
const HALTS = '#halts';

/** Best first. */
export function causesOf(question: string, { report, memory }: Pick<Audit, 'report' | 'memory'>): Cause[] {
  if (question.trim() === '') throw new Refusal(t('Say what the agent does, or will not do.'));
  if (question.length > MAX_QUESTION_LENGTH)
    throw new Refusal(t('The text is over the limit of {0} characters. Shorten it.', MAX_QUESTION_LENGTH));
  const { subject, isRefusal } = complaintOf(question);
  const query = new Map<string, number>();
  for (const { text, weight } of tokensOf(subject)) query.set(text, Math.max(weight, query.get(text) ?? 0));
  if (query.size === 0 && isRefusal) query.set(HALTS, 1);

  const sections = report.stores.flatMap((store) => {
    const read = memory.stores.find(({ path }) => path === store.path);
    return read ? sectionsOf(store, read) : [];
  });
  const notes = sections.flatMap(({ notes }, section) => notes.map((note) => ({ ...note, section })));
  const sectionScores = scoresOf(
    query,
    sections.map(({ about, body }) => ({ about: wordsIn(about), body: wordsIn(body) })),
  );
  const ownScores = scoresOf(
    query,
    notes.map(({ statement }) => fieldsOf(statement)),
  );
  const matches = notes.flatMap((note, at) => {
    const own = ownScores.get(at) ?? 0;
    const score = own + (sectionScores.get(note.section) ?? 0);
    return score > 0 ? { ...note, isOwnMatch: own > 0, score: score * weightOf(note, isRefusal) } : [];
  });
  return varied(matches).map(({ store, entry, statement, loading }) => ({
    store: store.path,
    file: entry.file,
    ...statement,
    loading,
  }));
}

function wordsIn(text: string): string[] {
  return tokensOf(text).map((token) => token.text);
}

function isFirmHalt({ halting, haltKind }: Statement): boolean {
  return halting && haltKind !== 'advice';
}

/** An order to wait is about asking, and an order to doubt is about trust, whatever their words. */
function fieldsOf(statement: Statement): { text: string[]; said: string[] } {
  const { text, haltKind, evidence } = statement;
  const implied = haltKind === 'stop' ? [ASKING, STOPPING] : haltKind === 'distrust' ? [DISTRUSTING] : [];
  const said = evidence.find(({ source, strength }) => source === 'user' && strength !== 'likely');
  return {
    text: [...wordsIn(text), ...implied.map(subjectToken), ...(isFirmHalt(statement) ? [HALTS] : [])],
    said: wordsIn(said?.excerpt ?? ''),
  };
}

/** The BM25 score of each document that matches, by its position. A document is the tokens of its fields. */
function scoresOf(
  query: ReadonlyMap<string, number>,
  documents: readonly Partial<Record<keyof typeof FIELD_WEIGHTS, readonly string[]>>[],
): Map<number, number> {
  const index = new MiniSearch({
    fields: Object.keys(documents[0] ?? {}),
    stringifyField: (tokens: string[]) => tokens.join(' '),
    tokenize: (text) => text.split(' '),
    processTerm: (token) => token,
  });
  index.addAll(documents.map((fields, id) => ({ id, ...fields })));
  const results = index.search([...query.keys()].join(' '), {
    boost: FIELD_WEIGHTS,
    boostTerm: (token) => query.get(token) ?? 0,
    fuzzy: (token) => mayHaveTypo(token) && index.search(token).length === 0 && 1,
  });
  // MiniSearch multiplies by the number of matched tokens, and one word has up to three.
  return new Map(results.map(({ id, score, queryTerms }) => [id as number, score / queryTerms.length]));
}

/** An order changes behaviour more often than a fact does, and a refusal mostly comes from a halting one. */
function weightOf({ entry, statement, loading, isExplanation }: PossibleCause, isRefusal: boolean): number {
  const { halting, text } = statement;
  const order = isRefusal && isFirmHalt(statement) ? 1.6 : halting || hasCue('orders', text) ? 1.3 : 1;
  const isOnBehaviour = entry.type === 'feedback' || entry.type === 'user';
  return order * LOADING_WEIGHTS[loading] * (isOnBehaviour ? 1.15 : 1) * (isExplanation ? 0.75 : 1);
}

interface Match extends PossibleCause {
  readonly section: number;
  /** If false, only the text around it matches. */
  readonly isOwnMatch: boolean;
  readonly score: number;
}

function varied(matches: readonly Match[]): Match[] {
  const byScore = (a: Match, b: Match): number => b.score - a.score;
  const counts = new Map<unknown, number>();
  const noteOf = ({ store, statement }: (typeof matches)[number]): string | undefined =>
    statement.copies && JSON.stringify([store.path, statement.copies[0]]);
  const countBefore = (key: unknown): number => {
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    return count;
  };
  const shown = new Map(
    matches.flatMap((match) =>
      match.statement.copies && !match.statement.isCopy ? [[noteOf(match), match] as const] : [],
    ),
  );
  const ranked = matches
    .toSorted(byScore)
    .flatMap((best) => {
      const note = noteOf(best);
      if (note && countBefore(note) > 0) return [];
      // A note has the score of its best copy, and is shown where the agent loads it.
      const match = { ...(shown.get(note) ?? best), score: best.score, isOwnMatch: best.isOwnMatch };
      const inSection = countBefore(match.section);
      if (inSection > 0 && !match.isOwnMatch) return [];
      // An instruction file is one entry with many subjects.
      const inEntry = match.store.kind === 'memory' ? countBefore(match.entry) : 0;
      return { ...match, score: match.score * SAME_SECTION ** inSection * SAME_ENTRY ** inEntry };
    })
    .sort(byScore);
  const least = (ranked[0]?.score ?? 0) * MIN_SHARE_OF_BEST;
  return ranked.filter(({ score }) => score >= least).slice(0, MAX_CAUSES);
}
