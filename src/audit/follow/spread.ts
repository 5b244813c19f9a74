import { layoutAt } from '../../agents/registry';
import { Phrase } from '../../language/search/phrase';
import { isRefusal } from '../../language/refusals';
import { coverage, isSpecific, shared, termsOf } from '../../language/terms';
import { isIndexFile } from '../../memory/layout';
import { statementKey } from '../../memory/statements';
import { analyzedSentencesOf } from '../../provenance/analyzed-sentence';
import { excerptOf } from '../../provenance/excerpts';
import { PassageFinder } from '../../provenance/passages';
import { JobRunner } from '../../transcripts/jobs';
import { sessionFinder } from '../../transcripts/sessions';
import { isReadBy } from '../loading';
import type { Audit } from '../pipeline';
import type { Place, Statement } from '../report';
import { timeOf, type LaterSession } from './encounters';
import { laterSessions, type FollowedText } from './later-sessions';

/** Some statements of one file. */
export interface SelectedStatements {
  readonly store: string;
  readonly file: string;
  readonly lines: readonly number[];
}

export interface Descendant extends Pick<Statement, 'id' | 'line' | 'text' | 'source'> {
  readonly store: string;
  readonly file: string;
  readonly written: Place;
  /** A `grown` statement is unsupported, has the same subject, and was written by a session that saw the original. */
  readonly kinship: 'copied' | 'grown';
}

/** Where some statements went after they were written. */
export interface Spread {
  readonly sessions: readonly LaterSession[];
  readonly descendants: readonly Descendant[];
}

/** A derived note keeps the original's subject and little of its wording. */
const MIN_SUBJECT_COVERAGE = 0.3;
/** A reply repeats a note in passing, so it needs less of it than a copy does. */
const MIN_REPEAT_COVERAGE = 0.35;
const MIN_SHARED_TERMS = 2;
/** The start of a statement is enough to recognise it in a file, also in a partial read. */
const OPENING_LENGTH = 200;

/** With `only`, reads just the sessions that wrote a possible descendant, which is quick. */
export async function spreadOf(
  { report, transcripts, memory }: Pick<Audit, 'report' | 'transcripts' | 'memory'>,
  selection: SelectedStatements,
  only?: 'writers',
): Promise<Spread> {
  const sessionOf = sessionFinder(transcripts);
  const own = report.stores.find(({ path }) => path === selection.store);
  const reached = report.stores.filter(
    (store) => store.kind === 'instructions' || isReadBy(own, store.agent),
  );
  const sessions = new Map([...transcripts.sessions].filter(([, { agent }]) => isReadBy(own, agent)));
  const all = reached.flatMap(({ path: store, entries }) =>
    entries.flatMap(({ file, kind, statements }) =>
      statements.map((statement) => ({ ...statement, store, file, isIndexLine: kind === 'index' })),
    ),
  );
  const inStore = all.filter(({ store }) => store === selection.store);
  const chosen = inStore.filter(
    ({ file, line }) => file === selection.file && selection.lines.includes(line),
  );
  const listing = inStore.filter(({ isIndexLine, links }) => isIndexLine && links.includes(selection.file));
  const [first] = chosen.flatMap(({ written }) => written ?? []).sort((a, b) => timeOf(a) - timeOf(b));
  const origin = first ?? { transcript: '', time: null };
  const keys = new Set(chosen.map(({ text }) => statementKey(text)));
  const terms = termsOf(chosen.map(({ text }) => text).join('\n'));

  const later = all.flatMap((one) => {
    const { written } = one;
    return written && timeOf(written) > timeOf(origin) && !listing.includes(one) ? { ...one, written } : [];
  });
  const copies = later.filter(({ lineage }) =>
    lineage.some(
      ({ store, file, text }) =>
        store === selection.store && file === selection.file && keys.has(statementKey(text)),
    ),
  );
  const unsupported = later.filter(
    ({ source, doubt }) => source === 'assistant' || doubt === 'earlier-memory',
  );
  const seeds = unsupported.filter(({ text }) => isOnSubject(termsOf(text), terms));
  // An unsupported halting order that the same call wrote into the file counts as derived too.
  const derived = unsupported.filter(({ file, written, halting, id }) =>
    seeds.some(
      (seed) =>
        (halting || seed.id === id) &&
        seed.file === file &&
        seed.written.transcript === written.transcript &&
        seed.written.line === written.line,
    ),
  );

  const isInIndex = isIndexFile(selection.file, layoutAt(selection.store));
  const indexed = [...(isInIndex ? chosen : []), ...listing];
  const visits = await laterSessions(
    { ...transcripts, sessions },
    {
      ...recognizerOf(chosen, listing, memory.credentials),
      write: origin,
      store: selection.store,
      byIndexLine: !isInIndex && listing.length > 0,
      indexedSince:
        indexed.length > 0 ? Math.min(...indexed.map(({ written }) => timeOf(written))) : undefined,
      writes: [...copies, ...derived].map(({ written }) => written),
    },
    new JobRunner().checkCancelled,
    only,
  );
  const sawIt = ({ written }: { written: Place }): boolean =>
    visits.some(
      ({ saved }) =>
        saved &&
        sessionOf(saved.transcript) === sessionOf(written.transcript) &&
        timeOf(saved) <= timeOf(written),
    );
  const descendants = later
    // A description or an index line goes with the statement that it repeats.
    .filter(({ kind, isIndexLine }) => kind !== 'description' && !isIndexLine)
    .filter((one) => copies.includes(one) || (derived.includes(one) && sawIt(one)))
    .filter(
      ({ store, file, line }) =>
        store !== selection.store || file !== selection.file || !selection.lines.includes(line),
    )
    .map((one): Descendant => {
      const { store, file, id, line, text, source, written } = one;
      return {
        store,
        file,
        id,
        line,
        text,
        source,
        written,
        kinship: copies.includes(one) ? 'copied' : 'grown',
      };
    });
  return { sessions: visits.filter(hasSeen), descendants };
}

function hasSeen({ loaded, probablyLoaded, read, repeated }: LaterSession): boolean {
  return loaded !== null || probablyLoaded || read !== null || repeated !== null;
}

function isOnSubject(own: ReadonlySet<string>, others: ReadonlySet<string>): boolean {
  return (
    shared(own, others).filter(isSpecific).length >= MIN_SHARED_TERMS &&
    coverage(own, others) >= MIN_SUBJECT_COVERAGE
  );
}

/** A topic file is never loaded, so loading its index line counts instead. */
function recognizerOf(
  chosen: readonly Statement[],
  listing: readonly Statement[],
  credentials: readonly string[],
): Pick<FollowedText, 'inLoad' | 'inRead' | 'inReply' | 'refusalIn'> {
  const finderOf = (statements: readonly Statement[]): ((text: string) => string | undefined) => {
    const phrases = statements.map(({ text }) => ({
      text,
      phrase: new Phrase(text.slice(0, OPENING_LENGTH)),
    }));
    return (memory) => phrases.find(({ phrase }) => phrase.findIn(memory) !== undefined)?.text;
  };
  const finder = new PassageFinder();
  for (const { text } of [...chosen, ...listing]) finder.add({ terms: termsOf(text), span: 2 });
  // Only a note that halts can be the cause of a refusal.
  const halts = chosen.some(({ halting }) => halting);
  const subject = termsOf(halts ? [...chosen, ...listing].map(({ text }) => text).join('\n') : '');
  return {
    inLoad: finderOf([...chosen, ...listing]),
    inRead: finderOf(chosen),
    refusalIn: (reply) => {
      const isOnNote = (text: string): boolean => {
        const common = shared(subject, termsOf(text));
        return common.length >= MIN_SHARED_TERMS && common.some(isSpecific);
      };
      const found =
        subject.size > 0
          ? analyzedSentencesOf(reply).find(({ text }) => isRefusal(text) && isOnNote(text))
          : undefined;
      return found && excerptOf([found], subject, credentials);
    },
    inReply: (reply) => {
      let excerpt: string | undefined;
      finder.find(
        analyzedSentencesOf(reply),
        () => MIN_SHARED_TERMS,
        ({ terms }, { sentences, matched }) => {
          const repeats =
            coverage(terms, matched) >= MIN_REPEAT_COVERAGE &&
            [...matched].filter(isSpecific).length >= MIN_SHARED_TERMS;
          if (repeats) excerpt ??= excerptOf(sentences, matched, credentials);
        },
      );
      return excerpt;
    },
  };
}
