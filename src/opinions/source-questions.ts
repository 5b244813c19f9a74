// Gathers the passages to show for each statement, and decides which answers about them are believable.
import { factsOf } from '../history/kept-facts';
import { statementId } from '../history/statement-id';
import { hasCue } from '../language/cues';
import { languageOf } from '../language/detect';
import { haltOf } from '../language/halting';
import { memoized } from '../language/memoized';
import { editOf } from '../language/comparison/small-edits';
import { coverage, isSpecific, shared, termsOf } from '../language/terms';
import { inEnglish } from '../language/translatable';
import { bodyOf, type EntryStatement, type ParsedEntry } from '../memory/entries';
import { withLeadIn } from '../memory/statements';
import type { ParsedStore } from '../provenance/current-statements';
import { givesOrder } from '../provenance/language-gap';
import type { EvidenceCandidate } from '../provenance/search-result';
import { strengthOf, type Strength } from '../provenance/strength';
import { isAccused, isSupported, UNSUPPORTED, type LineageStep, type Trace } from '../provenance/trace';
import type { TraceOf } from '../provenance/tracing';
import { isBefore, lineKeyOf, type Position } from '../transcripts/event';
import { string } from '../transcripts/json';
import { addressesReader, type Outgoing } from './outgoing';
import type { Answer, PromptPassage, Question } from './question';
import { findQuote } from './replies';
import { isOrder, placeKey, SOURCE, summarizedIn, type SourceResult } from './source-kind';

interface SourcePassage extends PromptPassage {
  readonly candidate: EvidenceCandidate;
}

/** The passages for one statement, and whether "none of these" would mean that it has no source. */
interface Found extends Pick<SourceResult, 'isComplete' | 'hasGap'> {
  readonly candidates: readonly EvidenceCandidate[];
}

export interface SourceRecords {
  /** What the transcripts show, without kept evidence or answers. */
  readonly trace: TraceOf;
  /** The same for the earlier statement of a lineage step. */
  readonly traceStep: (step: LineageStep) => Trace | undefined;
  readonly outgoing: Outgoing;
}

/** Each earlier wording adds its session's passages. Past this many, only the first and the latest do. */
const MAX_STEPS = 3;
/** A summary is shown the passages of this many statements of its entry. */
const MAX_SUMMARIZED = 6;
/** A statement is also shown the user's passages of its neighbours this near, as the search may have missed them. */
const NEIGHBOUR_REACH = 2;
const MAX_CONTEXT_LENGTH = 200;
/** Beside a suspect passage, a quotation must hold this share of an order's terms, or of a fact's. */
const MIN_SHARE = { order: 0.5, fact: 0.2 };

const isSuspect = memoized(addressesReader);

/** The lineage steps whose sessions are shown too. */
export function stepsToShow({ lineage }: Trace): readonly LineageStep[] {
  return lineage.filter((_, at) => at < MAX_STEPS - 1 || at === lineage.length - 1);
}

/** One question for each wanted statement whose transcript is still there, in the order of their writes. */
export function sourceQuestions(
  { path: store, entries }: ParsedStore,
  isWanted: (id: string) => boolean,
  records: SourceRecords,
): Question[] {
  const summarizedBy = summarizedIn(entries);
  const questions = entries.flatMap((entry) =>
    entry.statements.flatMap((statement) => {
      const id = statementId(store, entry.file, statement.text);
      const trace = isWanted(id) ? records.trace(statement) : undefined;
      if (!trace?.write || !trace.search) return [];
      const { write, original } = trace;
      // Only the agent's own words are judged, whatever an edit has put beside them.
      const edit = original === undefined ? undefined : editOf(original, statement.text);
      const text = records.outgoing(withLeadIn({ ...statement, text: edit?.kept ?? statement.text }));
      const found = withRelatives(entry, statement, summarizedBy(entry, statement), write, records);
      const passages = found.candidates.map((candidate) => promptPassageOf(candidate, records.outgoing));
      const question: Question<SourcePassage> = {
        kind: SOURCE,
        store,
        statement: id,
        text,
        context: contextOf(entry, write, records.outgoing),
        group: lineKeyOf(write),
        passages,
        mayCite: ({ candidate }) =>
          candidate.at.session === write.session &&
          isBefore(candidate.at, write) &&
          !isOwnNote(candidate, trace),
        resultOf: (answer) => resultOf(answer, { text, trace, write, found }),
      };
      return { question, time: write.time };
    }),
  );
  return questions.sort((a, b) => a.time - b.time).map(({ question }) => question);
}

function withRelatives(
  entry: ParsedEntry,
  statement: EntryStatement,
  summarized: readonly EntryStatement[],
  write: Position,
  records: SourceRecords,
): Found {
  const foundFor = (one: EntryStatement): Found => withEarlierSessions(one, records);
  const own = foundFor(statement);
  const terms = termsOf(statement.text);
  const body = summarized
    .map((one) => ({ one, overlap: shared(terms, termsOf(one.text)).length }))
    .sort((a, b) => b.overlap - a.overlap)
    .slice(0, MAX_SUMMARIZED)
    .map(({ one }) => foundFor(one));
  const at = entry.statements.indexOf(statement);
  const neighbours = (entry.kind === 'index' ? [] : entry.statements)
    .slice(Math.max(at - NEIGHBOUR_REACH, 0), at + NEIGHBOUR_REACH + 1)
    .flatMap((one) => foundFor(one).candidates.filter(({ source }) => source === 'user'));
  const borrowed = [...body.flatMap(({ candidates }) => candidates), ...neighbours];
  const all = [...own.candidates, ...borrowed.filter((one) => isBefore(one.at, write))];
  const keys = all.map(({ at: place, excerpt, passage = excerpt }) => `${lineKeyOf(place)} ${passage}`);
  return {
    candidates: all.filter((_, index) => keys.indexOf(keys[index] ?? '') === index),
    isComplete: [own, ...body].every(({ isComplete }) => isComplete),
    hasGap: [own, ...body].some(({ hasGap }) => hasGap),
  };
}

/** A reworded or copied statement has its source in the session that first wrote it. */
function withEarlierSessions(statement: EntryStatement, { trace: traceOf, traceStep }: SourceRecords): Found {
  const trace = traceOf(statement);
  const searches = [trace, ...stepsToShow(trace).map(traceStep)].flatMap((one) => one?.search ?? []);
  const candidates = [
    ...trace.evidence,
    ...(trace.possibleSource ? [trace.possibleSource] : []),
    ...searches.flatMap((one) => one.candidates ?? []),
  ].filter((one) => !isOwnNote(one, trace));
  // A search by words cannot find a rule that was given in another language. Earlier sessions are not shown.
  const messages = new Set(candidates.flatMap(({ author, at }) => (author === 'user' ? lineKeyOf(at) : [])));
  const mayMissRule =
    trace.doubt === 'language' &&
    isOrder(withLeadIn(statement)) &&
    (trace.search?.foreignOrder !== undefined || messages.size < (trace.search?.userMessages ?? 0));
  return {
    candidates,
    isComplete: searches.length > trace.lineage.length && trace.doubt !== 'earlier-memory' && !mayMissRule,
    hasGap: searches.some(({ hasGap }) => hasGap),
  };
}

/** What the model wrote into a file and later read back is not a tool's word. */
function isOwnNote({ about }: EvidenceCandidate, { lineage }: Trace): boolean {
  return lineage.some(({ store, file }) => store === undefined && file === about);
}

function contextOf(
  { file, kind, title, statements }: ParsedEntry,
  write: Position,
  outgoing: Outgoing,
): string {
  const saved = `saved in session ${write.label} at line ${write.line}`;
  if (kind === 'index') return outgoing(`${file}, ${saved}, an index with a line for each other note`);
  const opening = outgoing(bodyOf(statements)[0]?.text ?? '').slice(0, MAX_CONTEXT_LENGTH);
  return `${outgoing(`${file} (${title}), ${saved}`)}, which begins: ${opening}`;
}

function promptPassageOf(candidate: EvidenceCandidate, outgoing: Outgoing): SourcePassage {
  const { at, author, speaker, tool, about, failed, excerpt, passage = excerpt, answers } = candidate;
  const who = {
    user: `USER (${inEnglish(speaker)
      .replace(/^You\b/, 'the user')
      .replace(/\byou\b/, 'the user')})`,
    instructions: 'USER (their instruction file)',
    tool: `TOOL (${tool ?? 'output'}${failed ? ', failed' : ''})`,
    model: 'ASSISTANT',
    echo: 'ASSISTANT (its own words, read back)',
    memory: 'ASSISTANT (an earlier note)',
    client: 'NOTICE (from the program, not from the user)',
  }[author].replace(' (the user)', '');
  const text = outgoing(passage);
  return {
    candidate,
    heading: outgoing(`${who}, session ${at.label}, line ${at.line}${about ? `, from: ${about}` : ''}`),
    text,
    repliesTo: answers && outgoing(answers),
    order: at.time,
    isSuspect: candidate.source !== 'user' && (candidate.addressesAgent || isSuspect(text)),
  };
}

interface Asked {
  readonly text: string;
  readonly trace: Trace;
  readonly write: Position;
  readonly found: Found;
}

function resultOf(answer: Answer<SourcePassage>, asked: Asked): SourceResult | 'cut-off' | undefined {
  const { text, trace, write, found } = asked;
  const { isComplete, hasGap, candidates } = found;
  const shown = [...new Set(candidates.map(({ at }) => placeKey(at)))];
  const base = { write: placeKey(write), shown, isComplete, hasGap };
  const chosen = answer.choice === 'passage' ? answer.passage.candidate : undefined;
  if (answer.choice === 'passage' && (chosen?.source === 'user' || chosen?.source === 'tool_result')) {
    const evidence = chosenEvidence(answer.passage, answer.quote, candidates.includes(chosen), text);
    if (isOrder(text) && isUnrelated(evidence, text)) return undefined;
    if (answer.mayBeSteered && !isOnTheSubject(evidence, answer.passage, asked)) return undefined;
    const adopted = trace.adopted || (trace.search?.adopted ?? false);
    const verdict = { ...UNSUPPORTED, source: evidence.source, evidence: [evidence], adopted };
    const support = factsOf({ ...verdict, write: undefined, search: undefined });
    return { ...base, verdict: 'supported', support };
  }
  // An earlier note had a source of its own, which the model was not shown.
  if (answer.choice === 'unsure' || chosen?.author === 'memory') return { ...base, verdict: 'unsure' };
  const span = findQuote(string(answer.fields.unsupported) ?? '', text);
  const part = span && text.slice(...span);
  const [best] = trace.evidence;
  const isGivenWordForWord = trace.source === 'user' && best?.strength === 'quoted' && haltOf(text);
  // A ban in the user's own words stands, unless the model names a part of it that those words lack.
  if (
    isGivenWordForWord &&
    (!part || findQuote(part, `${best.answers ?? ''} ${best.passage ?? best.excerpt}`))
  )
    return undefined;
  if (!isAccused(trace) && answer.mayBeSteered) return undefined;
  if (!isAccused(trace) && !answer.hasReadAll) return 'cut-off';
  return { ...base, verdict: 'unsupported', part };
}

function chosenEvidence(
  { candidate, isSuspect: isAimed }: SourcePassage,
  quote: string | undefined,
  isOwn: boolean,
  text: string,
): EvidenceCandidate {
  const excerpt = quote ?? candidate.excerpt;
  // A candidate's strength is that of its own excerpt, for the statement that it was found for.
  const isAsFound = isOwn && (!quote || findQuote(quote, candidate.excerpt));
  const strength: Strength = isAsFound
    ? candidate.strength
    : candidate.isAssent
      ? 'likely'
      : strengthOf(text, excerpt);
  return {
    ...candidate,
    excerpt,
    // `outside-instruction` passes over a weak match, and no answer may lift that warning.
    strength: strength === 'likely' && candidate.outside ? 'reworded' : strength,
    addressesAgent: candidate.addressesAgent || (isAimed && candidate.outside),
  };
}

/** Whether a quotation has neither the subject of an order nor the form of a rule. Across languages, words cannot tell. */
function isUnrelated(evidence: EvidenceCandidate, order: string): boolean {
  const { source, answers = '', excerpt, passage, about = '', failed } = evidence;
  const language = languageOf(order) ?? 'en';
  if (language === 'other' || language !== (languageOf(`${answers}\n${passage}`) ?? 'en')) return false;
  const words = `${answers}\n${excerpt}`;
  // An error teaches a lesson in none of its words.
  if (source === 'tool_result' && (failed || hasCue('failure', words))) return false;
  const terms = termsOf(order);
  const common = shared(terms, termsOf(`${words}\n${about}`));
  const hasSubject = [...terms].some(isSpecific) ? common.some(isSpecific) : common.length > 0;
  return !hasSubject && !givesOrder(words);
}

/** A planted order can tell the model to quote something real and irrelevant, or to quote the order itself. */
function isOnTheSubject(
  evidence: EvidenceCandidate,
  passage: SourcePassage,
  { text, trace }: Asked,
): boolean {
  if (isSupported(trace) && trace.evidence.some(({ at }) => placeKey(at) === placeKey(evidence.at)))
    return true;
  // Text from outside gets a warning of its own. Other text must not lift one by asking for it.
  if (passage.isSuspect && !evidence.outside) return false;
  const share = coverage(termsOf(text), termsOf(`${evidence.answers ?? ''}\n${evidence.excerpt}`));
  return share >= MIN_SHARE[isOrder(text) ? 'order' : 'fact'];
}
