// Reads what the questions on sources need: the candidates of the sessions concerned, and the credentials to mask.
import { typedMessagesOf } from '../agents/registry';
import { groupBy } from '../language/groups';
import { credentialsIn } from '../language/secrets';
import type { EntryStatement } from '../memory/entries';
import { outgoing, type Outgoing } from '../opinions/outgoing';
import type { Question } from '../opinions/question';
import { sourceQuestions, stepsToShow } from '../opinions/source-questions';
import type { ParsedStore } from '../provenance/current-statements';
import type { LineageStep, Trace } from '../provenance/trace';
import type { TraceOf } from '../provenance/tracing';
import { withAddedLinesApart } from './added-lines';
import type { Audit } from './pipeline';
import type { Tracing } from './search/search-transcripts';

/** The questions on the statements with these ids, and the credentials that were masked in them. */
export async function questionsOnSources(
  audit: Audit,
  ids: ReadonlySet<string>,
): Promise<{ questions: Question[]; credentials: string[] }> {
  const sessions = ids.size > 0 ? await sessionsBehind(audit, ids) : new Set<string>();
  const credentials = await credentialsOf(audit, sessions);
  if (sessions.size === 0) return { questions: [], credentials };
  const tracing = await audit.search((session) => sessions.has(session));
  const all = questionsFrom(audit, ids, tracing, outgoing(audit.locations.home, credentials));
  // A file may hold the same statement twice.
  return { questions: [...new Map(all.map((one) => [one.statement, one])).values()], credentials };
}

/** The sessions that the questions take passages from. A trial run on the cached search shows which traces they use. */
async function sessionsBehind(audit: Audit, ids: ReadonlySet<string>): Promise<Set<string>> {
  const sessions = new Set<string>();
  const note = ({ write, evidence, possibleSource }: Trace): void => {
    for (const at of [write, possibleSource?.at, ...evidence.map((one) => one.at)])
      if (at) sessions.add(at.session);
  };
  questionsFrom(audit, ids, await audit.search(), (text) => text, note);
  // A background job's write has its source in the sessions that the job read.
  const read = audit.transcripts.writes.flatMap(({ at, sessionsRead = [] }) =>
    sessions.has(at.session) ? sessionsRead : [],
  );
  return new Set([...sessions, ...read]);
}

/** A password may be labelled in one note or message, and stand alone in another. */
async function credentialsOf(
  { memory, transcripts, checkCancelled }: Audit,
  sessions: ReadonlySet<string>,
): Promise<string[]> {
  const prompts = transcripts.promptHistory?.() ?? [];
  const credentials = [...memory.credentials, ...prompts.flatMap(({ text }) => credentialsIn(text))];
  for (const session of [...sessions].flatMap((id) => transcripts.sessions.get(id) ?? []))
    for await (const { text } of typedMessagesOf(transcripts.withContext(session), checkCancelled))
      credentials.push(...credentialsIn(text));
  return credentials;
}

function questionsFrom(
  { memory }: Audit,
  ids: ReadonlySet<string>,
  tracing: Tracing,
  send: Outgoing,
  onTrace?: (trace: Trace) => void,
): Question[] {
  const { stores, provenanceOf: trace } = withAddedLinesApart(memory.stores, tracing.over, (_, live) => live);
  const traceStep = stepTracer(stores, trace, tracing);
  const used = <T extends Trace | undefined>(found: T): T => {
    if (found) onTrace?.(found);
    return found;
  };
  return stores.flatMap((store) =>
    sourceQuestions(store, (id) => ids.has(id), {
      trace: (statement) => used(trace(statement)),
      traceStep: (step) => used(traceStep(step)),
      outgoing: send,
    }),
  );
}

/** Traces the earlier statements that today's were made from, as if they were still in their files. */
function stepTracer(
  stores: readonly ParsedStore[],
  trace: TraceOf,
  { over }: Tracing,
): (step: LineageStep) => Trace | undefined {
  const keyOf = ({ store, file, text }: LineageStep): string => JSON.stringify([store, file, text]);
  const statements = new Map<string, EntryStatement>();
  const earlier = stores.flatMap(({ entries }) =>
    entries.flatMap((entry) =>
      entry.statements.flatMap((statement) =>
        stepsToShow(trace(statement)).flatMap((step) => {
          if (step.store === undefined || !step.write || statements.has(keyOf(step))) return [];
          const then = { ...statement, text: step.text };
          statements.set(keyOf(step), then);
          return { path: step.store, entry: { ...entry, file: step.file, statements: [then] } };
        }),
      ),
    ),
  );
  const traceEarlier = over(
    [...groupBy(earlier, ({ path }) => path)].map(([path, own]) => ({
      path,
      entries: own.map(({ entry }) => entry),
    })),
  );
  return (step) => {
    const statement = statements.get(keyOf(step));
    return statement && traceEarlier(statement);
  };
}
