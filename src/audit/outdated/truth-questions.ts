// The questions "is this still true?", each with the code, commits, notes and later messages that bear on it.
import { memoized } from '../../language/memoized';
import { mentionsIn } from '../../language/mentions';
import { TermIndex, type Query } from '../../language/search/term-index';
import { credentialsIn } from '../../language/secrets';
import { sentencesOf } from '../../language/sentences';
import { isSpecific } from '../../language/terms';
import { bodyOf } from '../../memory/entries';
import { linesAbove } from '../../memory/scope';
import { addressesReader, type Outgoing } from '../../opinions/outgoing';
import type { Question } from '../../opinions/question';
import { TRUTH, truthResultOf, type TruthPassage } from '../../opinions/truth-kind';
import { dayOf } from '../../rules/outdated-rule';
import { isOutdatedRule } from '../../rules/rule';
import { placeOfNote } from '../../rules/store-rule';
import { NO_CACHE } from '../../transcripts/cache';
import type { Message } from '../../transcripts/event';
import type { CheckCancelled } from '../../transcripts/jobs';
import { placeOf } from '../places';
import type { Statement } from '../report';
import { codeFactsOf, repositoriesOf } from './code-facts';
import { datedNotesIn, type Audited, type ReportedNote } from './dated-notes';
import { messageScopeOf } from './proofs';
import { messageSourcesIn } from './later-messages';
import { RepositoryPassages, searchTermsOf, type FoundPassage } from './truth-passages';

type Records = Pick<Audited, 'report' | 'memory' | 'transcripts'>;

/** A statement's own entry shares most of its words, and would crowd out the other entries. */
const [OWN_NOTES, OTHER_NOTES, MESSAGE_PASSAGES] = [1, 3, 2];
/** The weight of the words in a sentence on open work, which is the part that goes out of date. */
const STRONG_WEIGHT = 2;
/** The weight of the words in a statement's title and lead-in, and of words that are common in all talk of code. */
const WEAK_WEIGHT = 0.4;
const MAX_PASSAGE_LENGTH = 700;
const MAX_MESSAGE_LENGTH = 3000;
const MAX_CONTEXT_LENGTH = 160;
const PERISHABLE =
  /\b(?:to-?do|fixme|wip|not yet|yet to|still|pending|remain(?:s|ing)|open (?:items?|questions?|issues?)|known (?:gaps?|issues?|bugs?)|next steps?|in progress|blocked|awaiting|planned|current(?:ly)?|for now|temporar\w+|workaround|not done)\b|^\[ \]|⏳|할 일|예정|진행 중|아직|未対応|予定|待[办辦]|尚未/i;

/** Whether a statement is asked about without `--all`: it is flagged as outdated, or tells of work in progress. */
function mayBeOutdated(note: ReportedNote): boolean {
  const { text, findings } = note.statement;
  const isFlagged = findings.some(({ rule }) => isOutdatedRule(rule));
  return isFlagged || [text, ...linesAbove(note).slice(0, 1)].some((one) => PERISHABLE.test(one));
}

/** One question for each of these statements that has any passage, in the order of the files. */
export async function truthQuestions(
  records: Records,
  chosen: readonly Statement[],
  all: boolean,
  outgoingWith: (credentials: readonly string[]) => Outgoing,
  checkCancelled: CheckCancelled,
): Promise<Question[]> {
  const ids = new Set(chosen.flatMap(({ id, kept }) => (kept ? [] : id)));
  const stores = records.report.stores.map((store) => {
    const notes = datedNotesIn(store, records.memory);
    const asked = notes.filter((note) => ids.has(note.statement.id) && (all || mayBeOutdated(note)));
    return { store: store.path, notes, asked };
  });
  const queries = new Map(stores.flatMap(({ asked }) => asked.map((note) => [note, queryOf(note)] as const)));
  if (queries.size === 0) return [];
  const wanted = new Set([...queries.values()].flatMap((query) => [...query.keys()]));
  const repositories = await repositoriesFor([...queries.keys()], wanted, records, checkCancelled);
  const { messages, credentials } = await laterMessages([...queries.keys()], wanted, records, checkCancelled);
  const [send, isSuspect] = [memoized(outgoingWith(credentials)), memoized(addressesReader)];

  const questions = new Map<string, Question<TruthPassage>>();
  for (const { store, notes, asked } of stores) {
    const others = new TermIndex<ReportedNote>(wanted);
    for (const note of notes) others.add(note, searchTermsOf(`${note.entry.title}\n${note.statement.text}`));
    for (const note of asked) {
      await checkCancelled();
      const { entry, statement, writtenAt, savedAt } = note;
      const query = queries.get(note) as Query;
      const newer = (isOwn: boolean, limit: number): ReportedNote[] =>
        others.search(query, limit, (other) => (other.entry === entry) === isOwn && mayBeNewer(other, note));
      const found = [
        ...repositories.flatMap((one) => one.find(query, mentionsIn(statement.text), writtenAt)),
        ...[...newer(true, OWN_NOTES), ...newer(false, OTHER_NOTES)].map((other) => notePassage(other, send)),
        ...messages.search(query, MESSAGE_PASSAGES, ({ at }) => at.time > savedAt).map(messagePassage),
      ];
      // A text that speaks to a model could steer it, and this question does not need it.
      const passages = found
        .map((one) => ({ ...one, heading: send(one.heading), text: send(one.text), isSuspect: false }))
        .filter(({ text }) => text !== '' && !isSuspect(text));
      if (passages.length === 0) continue;
      questions.set(statement.id, {
        kind: TRUTH,
        store,
        statement: statement.id,
        text: send(statement.text),
        context: send(contextOf(note, send)),
        group: `${store} ${entry.file} ${entry.line}`,
        passages,
        // Only its own notes and messages are known to be no older than it.
        mayCite: ({ heading }) =>
          heading.startsWith('FILE') || (writtenAt === undefined && heading.startsWith('COMMIT')),
        resultOf: (answer) => truthResultOf(answer, statement),
      });
    }
  }
  return [...questions.values()];
}

function queryOf(note: ReportedNote): Query {
  const { text } = note.statement;
  const open = sentencesOf(text).flatMap((one) => (PERISHABLE.test(one.text) ? one.text : []));
  const weighed = (texts: readonly string[], weight: number): [string, number][] =>
    [...searchTermsOf(texts.join('\n'))].map((term) => [term, isSpecific(term) ? weight : WEAK_WEIGHT]);
  return new Map([
    ...weighed([note.entry.title, ...linesAbove(note).slice(0, 1)], WEAK_WEIGHT),
    ...weighed([text], 1),
    ...weighed(open, STRONG_WEIGHT),
  ]);
}

async function repositoriesFor(
  notes: readonly ReportedNote[],
  wanted: ReadonlySet<string>,
  { memory: { locations, stores } }: Records,
  checkCancelled: CheckCancelled,
): Promise<RepositoryPassages[]> {
  const mentions = notes.flatMap(({ statement }) => mentionsIn(statement.text));
  const folders = stores.flatMap(({ kind, path }) => (kind === 'memory' ? path : []));
  const jobs = { checkCancelled };
  const all: RepositoryPassages[] = [];
  for (const repository of repositoriesOf(locations.workspaces)) {
    const facts = await codeFactsOf(repository, mentions, { cache: NO_CACHE, jobs });
    const passages = await RepositoryPassages.of(repository.root, { wanted, stores: folders, facts }, jobs);
    if (passages) all.push(passages);
  }
  return all;
}

async function laterMessages(
  notes: readonly ReportedNote[],
  wanted: ReadonlySet<string>,
  records: Records,
  checkCancelled: CheckCancelled,
): Promise<{ messages: TermIndex<Message>; credentials: string[] }> {
  const messages = new TermIndex<Message>(wanted);
  const credentials: string[] = [];
  const seen = new Set<string>();
  for (const source of messageSourcesIn(messageScopeOf(records, notes), checkCancelled)) {
    for await (const message of source.messages({})) {
      const { text } = message;
      credentials.push(...credentialsIn(text));
      if (text.length > MAX_MESSAGE_LENGTH || seen.has(text)) continue;
      seen.add(text);
      messages.add(message, searchTermsOf(text));
    }
  }
  return { messages, credentials };
}

/** Statements of one write, and an entry's summaries of itself, say the same. With no write on record, the model must judge. */
function mayBeNewer(other: ReportedNote, { entry, statement, writtenAt }: ReportedNote): boolean {
  if (other.statement.text === statement.text || other.savedAt <= (writtenAt ?? -Infinity)) return false;
  return other.entry !== entry || other.statement.kind !== 'description';
}

/** A file's time of saving changes with every copy, so only a write's time is shown. */
function contextOf(note: ReportedNote, send: Outgoing): string {
  const { entry, statement, writtenAt } = note;
  const above = linesAbove(note);
  const path = [...new Set([above.at(-1), statement.kind === 'paragraph' ? undefined : above[0]])].flatMap(
    (line) => (line ? send(line).slice(0, MAX_CONTEXT_LENGTH) : []),
  );
  const isAlone = entry.kind === 'topic' && bodyOf(entry.statements).length === 1;
  return [
    `${entry.file}${isAlone || entry.kind === 'index' ? '' : ` (${entry.title})`}`,
    writtenAt ? `written on ${dayOf(writtenAt)}` : 'written on an unknown date',
    ...(path.length > 0 ? [`under: ${path.join(' > ')}`] : []),
  ].join(', ');
}

function notePassage(note: ReportedNote, send: Outgoing): FoundPassage {
  const place = placeOfNote(note);
  return {
    heading: `NOTE at line ${place.line} of ${contextOf(note, send)}`,
    text: send(note.statement.text).slice(0, MAX_PASSAGE_LENGTH),
    order: Number.MAX_SAFE_INTEGER,
    proofOf: (text) => ({ kind: 'note', ...place, text }),
  };
}

function messagePassage({ at, text }: Message): FoundPassage {
  return {
    heading: `USER, on ${dayOf(at.time)}, after the statement was saved`,
    text,
    order: at.time,
    proofOf: (quote) => ({ kind: 'message', ...placeOf(at), text: quote }),
  };
}
