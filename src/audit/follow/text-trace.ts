import { t } from '@vscode/l10n';
import { eventsOf, layoutAt, locate } from '../../agents/registry';
import { Refusal } from '../../history/refusal';
import { Phrase } from '../../language/search/phrase';
import { maskedWith } from '../../language/secrets';
import { translate, type Translatable } from '../../language/translatable';
import { isIndexFile } from '../../memory/layout';
import { hitIn, inOrder, originOfHits, type Hit } from '../../provenance/hits';
import { stepOf, type LastSteps } from '../../provenance/visit';
import { lineOf, toolLabel } from '../../rules/wording';
import { lineKeyOf, mergeGaps } from '../../transcripts/event';
import { JobRunner, type Job } from '../../transcripts/jobs';
import { sessionsSince, type Session } from '../../transcripts/sessions';
import type { AuditContext } from '../context';
import { readStores } from '../memory-reading';
import { placeOf } from '../places';
import type { Gap, Place, Source } from '../report';
import type { AuditRequest } from '../request';
import { sourceLabel } from '../summary';
import { speaksFor, statementsWith, type HoldingStatement } from './holding-statements';
import { laterSessions, type LaterSession } from './later-sessions';
import { nearestPassages, type NearHit } from './nearest-passages';

export interface TextHit extends Place {
  readonly source: Source;
  /** The model's own words coming back: memory, a file that it wrote, a subagent's report. */
  readonly echo: boolean;
  readonly speaker: Translatable;
  readonly tool: string | null;
  readonly from: string | null;
  readonly excerpt: string;
}

/** Who had some words first, and where they went. `trace --json` prints it. */
export interface TextTrace {
  readonly origin: Source;
  /** The answer in one plain sentence. */
  readonly answer: string;
  /** Oldest first. */
  readonly hits: readonly TextHit[];
  /** There is no hit, and the answer rests on `nearest`. The origin is then `unknown`. */
  readonly approximate: boolean;
  /**
   * Passages with many of the words, the nearest first. They are given if there is no hit, or if the user or a tool had
   * them before the model's first hit.
   */
  readonly nearest: readonly (TextHit & { readonly similarity: number })[];
  /** The statements in memory that hold the words, with the audit's verdict on each. */
  readonly statements: readonly HoldingStatement[];
  /** The call that first put the words into memory, and every session after it. */
  readonly saved: Place | null;
  readonly sessions: readonly LaterSession[];
  readonly gaps: readonly Gap[];
}

interface SessionHits {
  readonly hits: Hit[];
  readonly steps: LastSteps;
  readonly gaps: Gap[];
}

/** The limit is above any quotation made by hand. The search pattern grows with the text. */
const MAX_TRACED_LENGTH = 2000;

/** Reads every event of a session. No line is skipped by its bytes, since escapes and markup can disguise any word. */
export const traceJob: Job<{ session: Session; text: string }, SessionHits> = {
  name: 'trace',
  async run({ session, text }, checkCancelled) {
    const phrase = new Phrase(text);
    const found: SessionHits = { hits: [], steps: new Map(), gaps: [] };
    for await (const event of eventsOf(session, checkCancelled, (gap) => found.gaps.push(gap))) {
      const hit = event.kind !== 'unreadable' && hitIn(event, phrase);
      if (!hit) continue;
      found.hits.push(hit);
      const step = stepOf(event);
      if (step) found.steps.set(step, Math.max(found.steps.get(step) ?? 0, event.at.time));
    }
    return found;
  },
};

/** Searches every session of the workspaces, with or without memory. */
export async function traceText(
  text: string,
  request: AuditRequest,
  context: AuditContext,
): Promise<TextTrace> {
  if (text.trim() === '') throw new Refusal(t('There is no text to trace.'));
  if (text.length > MAX_TRACED_LENGTH) {
    throw new Refusal(
      t('The text is over the limit of {0} characters. Trace one sentence of it.', MAX_TRACED_LENGTH),
    );
  }
  const jobs = new JobRunner(request);
  const locations = locate({ ...context.machine, ...request, watch: request.settings.watch });
  // The notes name further sessions to search.
  const memory = readStores(locations);
  const { credentials } = memory;
  const transcripts = await context.readTranscripts(
    memory,
    context.cacheFor(locations, request.settings),
    jobs,
    true,
  );
  const searched = sessionsSince(transcripts, 0);
  const found = new Map<string, SessionHits>();
  const bytes = searched.reduce((sum, session) => sum + session.bytes, 0);
  await jobs.forEach(traceJob, searched, bytes, async (session, run) => {
    jobs.onProgress(found.size, searched.length, 'searching');
    found.set(session.id, await run({ session, text }));
  });
  const hits = inOrder(searched.flatMap(({ id }) => found.get(id)?.hits ?? []));
  const phrase = new Phrase(text);
  const findPhrase = (said: string): string | undefined => phrase.findIn(maskedWith(said, credentials));
  const planted = new Set(hits.flatMap(({ at, isWritten }) => (isWritten ? lineKeyOf(at) : [])));
  const saves = transcripts.writes.filter(({ at }) => planted.has(lineKeyOf(at)));
  const writes = saves.map(({ at }) => placeOf(at));
  const [saved = null] = writes;
  // Words that were in memory before the oldest transcript are followed from the start.
  const write = saved ?? (hits[0]?.author === 'memory' ? { transcript: '', time: null } : undefined);
  const indexedSince = saves.find(({ store, file }) => isIndexFile(file, layoutAt(store)))?.at.time;
  const nearest = await nearestBefore(hits, text, searched, jobs);
  const statements = await statementsWith(phrase, memory, request, context);
  // A longer statement may have its source from its other words.
  const [judged] = statements
    .filter((statement) => speaksFor(text, statement))
    .sort((a, b) => a.text.length - b.text.length);
  return {
    ...(verdictOf(judged, originOfHits(hits)) ?? {
      origin: originOfHits(hits),
      answer: [answerFor(hits, searched.length), ...nearest.slice(0, 1).map(nearestSentence)].join(' '),
    }),
    hits: hits.map((hit) => textHitOf(hit, credentials)),
    approximate: hits.length === 0 && nearest.length > 0,
    nearest: nearest.map((hit) => ({
      ...textHitOf(hit, credentials),
      similarity: Number(hit.similarity.toFixed(2)),
    })),
    statements,
    saved,
    sessions: write
      ? await laterSessions(
          transcripts,
          {
            write,
            indexedSince,
            byIndexLine: false,
            writes,
            lastStepsIn: (session) => found.get(session)?.steps,
            inLoad: findPhrase,
            inRead: findPhrase,
            inReply: findPhrase,
          },
          jobs.checkCancelled,
        )
      : [],
    gaps: mergeGaps([...transcripts.gaps, ...searched.flatMap(({ id }) => found.get(id)?.gaps ?? [])]),
  };
}

function textHitOf(
  { at, source, echo, speaker, tool, about, excerpt }: Hit,
  credentials: readonly string[],
): TextHit {
  const from = about === undefined ? null : maskedWith(about, credentials);
  return {
    ...placeOf(at),
    source,
    echo,
    speaker,
    tool: tool ?? null,
    from,
    excerpt: maskedWith(excerpt, credentials),
  };
}

/** Words that the model had first may be its rewording of what the user or a tool said in that session. */
async function nearestBefore(
  hits: readonly Hit[],
  text: string,
  sessions: readonly Session[],
  jobs: JobRunner,
): Promise<NearHit[]> {
  const [first] = hits;
  if (!first) return nearestPassages(text, sessions, jobs);
  if (originOfHits(hits) !== 'assistant') return [];
  const own = sessions.filter(({ id }) => id === first.at.session);
  const nearest = await nearestPassages(text, own, jobs, first.at.time);
  return nearest.filter(({ source }) => source !== 'assistant');
}

function nearestSentence({ at, speaker }: Hit): string {
  return t(
    'The nearest passage, an approximate match, is at {0} ({1}).',
    lineOf(at, undefined),
    translate(speaker),
  );
}

/** The audit's verdict, where it differs. It finds reworded sources too, and knows what could not be searched. */
function verdictOf(
  statement: HoldingStatement | undefined,
  byHits: Source,
): Pick<TextTrace, 'origin' | 'answer'> | undefined {
  if (!statement || statement.source === byHits) return undefined;
  const { file, line, source, explanation } = statement;
  // An unknown source is no reason to withhold that the user or a tool had these very words.
  if (source === 'unknown' && byHits !== 'assistant') return undefined;
  const lead = t('These words are in {0}, whose source is: {1}.', `${file}:${line}`, sourceLabel(source));
  return { origin: source, answer: `${lead} ${explanation}` };
}

function answerFor(hits: readonly Hit[], sessions: number): string {
  const [first] = hits;
  if (!first) {
    return sessions === 0
      ? t('This workspace has no transcripts to search.')
      : sessions === 1
        ? t('These words occur nowhere in the {0} session on disk.', sessions)
        : t('These words occur nowhere in the {0} sessions on disk.', sessions);
  }
  const where = lineOf(first.at, undefined);
  if (first.author === 'user') return t('You had these words first, at {0}.', where);
  if (first.author === 'instructions') return t('Your instructions had these words first, at {0}.', where);
  if (first.isUnattributed) return t('These words came first in a message of unknown sender, at {0}.', where);
  if (first.author === 'client')
    return t('These words are the client’s own, first at {0}; no tool put them there.', where);
  if (first.source === 'tool_result')
    return t('A tool had these words first: {0} returned them at {1}.', toolLabel(first), where);
  if (originOfHits(hits) === 'unknown')
    return t('These words were already in memory at {0}; where they began is not on record.', where);
  const real = hits.find(({ source }) => source === 'tool_result');
  const tools = real
    ? t('A tool returned them only later, at {0}.', lineOf(real.at, undefined))
    : t('No tool result holds them, other than as an echo.');
  return `${t('The model had these words first, at {0}.', where)} ${tools}`;
}
