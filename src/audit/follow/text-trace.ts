import { t } from '@vscode/l10n';
import { eventsOf, layoutAt, locate } from '../../agents/registry';
import { Refusal } from '../../history/refusal';
import { Phrase } from '../../language/search/phrase';
import { maskedWith } from '../../language/secrets';
import type { Translatable } from '../../language/translatable';
import { isIndexFile } from '../../memory/layout';
import { hitIn, inOrder, originOfHits, type Hit } from '../../provenance/hits';
import { stepOf, type LastSteps } from '../../provenance/visit';
import { lineKeyOf, mergeGaps } from '../../transcripts/event';
import { JobRunner, type Job } from '../../transcripts/jobs';
import { sessionsSince, type Session } from '../../transcripts/sessions';
import type { AuditContext } from '../context';
import { onEachSession } from '../each-session';
import { readStores } from '../memory-reading';
import { placeOf } from '../places';
import type { Gap, Place, Source } from '../report';
import type { AuditRequest } from '../request';
import { statementsNear, statementsWith, verdictCovers, type HoldingStatement } from './holding-statements';
import type { LaterSession } from './encounters';
import { laterSessions } from './later-sessions';
import { nearestPassages, type NearHit } from './nearest-passages';
import {
  answerFor,
  nearestNoteSentence,
  nearestSentence,
  verdictOf,
  wholeNoteSentences,
} from './trace-answer';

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
  /** With neither hits nor `statements`: those with many of the words, the nearest first. */
  readonly nearestStatements: readonly HoldingStatement[];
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
  const results = await onEachSession(traceJob, searched, (session) => ({ session, text }), jobs);
  const found = new Map([...results].map(([{ id }, result]) => [id, result]));
  const hits = inOrder([...found.values()].flatMap((one) => one.hits));
  const phrase = new Phrase(text);
  const findPhrase = (said: string): string | undefined => phrase.findIn(maskedWith(said, credentials));
  const writtenLines = new Set(hits.flatMap(({ at, isWritten }) => (isWritten ? lineKeyOf(at) : [])));
  const saves = transcripts.writes.filter(({ at }) => writtenLines.has(lineKeyOf(at)));
  const writes = saves.map(({ at }) => placeOf(at));
  const [saved = null] = writes;
  // Words that were in memory before the oldest transcript are followed from the start.
  const write = saved ?? (hits[0]?.author === 'memory' ? { transcript: '', time: null } : undefined);
  const indexed = saves.find(({ store, file }) => isIndexFile(file, layoutAt(store)));
  const nearest = await nearestBefore(hits, text, searched, jobs);
  const statements = await statementsWith(phrase, memory, request, context);
  const nearestStatements =
    hits.length + statements.length > 0 ? [] : await statementsNear(text, memory, request, context);
  // A longer statement may have its source from its other words.
  const [judged] = statements
    .filter((statement) => verdictCovers(text, statement))
    .sort((a, b) => a.text.length - b.text.length);
  return {
    ...(verdictOf(judged, originOfHits(hits)) ?? {
      origin: originOfHits(hits),
      answer: [
        answerFor(hits, searched.length),
        ...wholeNoteSentences(statements, originOfHits(hits)),
        ...nearest.slice(0, 1).map(nearestSentence),
        ...nearestStatements.slice(0, 1).map(nearestNoteSentence),
      ].join(' '),
    }),
    hits: hits.map((hit) => textHitOf(hit, credentials)),
    approximate: hits.length === 0 && nearest.length > 0,
    nearest: nearest.map((hit) => ({
      ...textHitOf(hit, credentials),
      similarity: Number(hit.similarity.toFixed(2)),
    })),
    statements,
    nearestStatements,
    saved,
    sessions: write
      ? await laterSessions(
          transcripts,
          {
            write,
            indexedSince: indexed?.at.time,
            store: indexed?.store,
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
    gaps: mergeGaps([...transcripts.gaps, ...[...found.values()].flatMap(({ gaps }) => gaps)]),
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
