// Searches all that the user typed in a project. That reads every transcript, so each answer is cached.
import { existsSync } from 'node:fs';
import { exchangesOf } from '../../agents/registry';
import { memoized } from '../../language/memoized';
import { masked } from '../../language/secrets';
import { detached } from '../../language/terms';
import type { WrittenText } from '../../provenance/claim';
import { searchPrompts, type PromptResult } from '../../provenance/prompt-search';
import { MAX_TYPED_LENGTH } from '../../provenance/retrieval';
import { MAX_SHORT_LENGTH } from '../../provenance/replies';
import type { Message } from '../../transcripts/event';
import type { Job, JobRunner } from '../../transcripts/jobs';
import { sessionsSince, type Session, type Transcripts } from '../../transcripts/sessions';
import type { SearchCache } from './search-cache';

const SAME_PROMPT_MS = 60_000;

/** What is kept of the end of a long message. People often paste first, and say what they want afterwards. */
const ENDING_LENGTH = 1000;

/** A prompt, after the reply that it answers if it is too short to speak for itself. */
type Exchange = readonly Message[];

export const promptsJob: Job<Session, Exchange[]> = {
  name: 'prompts',
  async run(session, checkCancelled) {
    const exchanges: Exchange[] = [];
    let reply: Message | undefined;
    for await (const message of exchangesOf(session, checkCancelled)) {
      const lead = reply && message.text.length <= MAX_SHORT_LENGTH ? [reply] : [];
      reply = message.author === 'user' ? undefined : message;
      if (!reply) exchanges.push([...lead, message].map(shortened));
    }
    return exchanges;
  },
};

interface Sources {
  readonly transcripts: Transcripts;
  readonly jobs: JobRunner;
  readonly cache: SearchCache;
  readonly sessionWithId: (id: string) => Session;
}

export async function searchEarlierPrompts(
  texts: readonly WrittenText[],
  sources: Sources,
): Promise<PromptResult[]> {
  const { transcripts, cache, sessionWithId } = sources;
  if (texts.length === 0) return [];
  const sessions = sessionsSince(transcripts, 0);
  const history = transcripts.promptHistory?.() ?? [];
  // What the user said before a write changes only if an older transcript or prompt comes or goes.
  const revisionAt = memoized((time) => [
    sessions.reduce((sum, { end, bytes }) => sum + (end <= Number(time) ? bytes : 0), 0),
    history.filter(({ at }) => at.time <= Number(time)).length,
  ]);
  const keyOf = ({ text, at }: WrittenText): [Session, string] => [
    sessionWithId(at.session),
    JSON.stringify(['prompts', text, at.time, revisionAt(String(at.time))]),
  ];
  const results = new Map(texts.map((one) => [one, cache.get(...keyOf(one)) as PromptResult | undefined]));
  const missing = texts.filter((one) => !isCurrent(results.get(one)));
  if (missing.length > 0) {
    const statements = missing.map(({ text, at }) => ({ text, before: at.time }));
    const found = searchPrompts(statements, await promptsIn(sessions, history, sources.jobs));
    missing.forEach((one, at) => {
      results.set(one, found[at]);
      cache.set(...keyOf(one), found[at]);
    });
  }
  return texts.map((one) => results.get(one) as PromptResult);
}

/** A result is dropped with any transcript that it quotes. */
function isCurrent(result: PromptResult | undefined): boolean {
  if (!result) return false;
  return [...result.support, result.possibleSource, ...result.quoted].every(
    (one) => !one || existsSync(one.at.transcript),
  );
}

/** In order of time. Words that the user typed again, or that the prompt history has too, count once. */
async function promptsIn(
  sessions: readonly Session[],
  history: readonly Message[],
  jobs: JobRunner,
): Promise<Message[]> {
  const bySession = new Map<Session, Exchange[]>();
  const bytes = sessions.reduce((sum, session) => sum + session.bytes, 0);
  await jobs.forEach(promptsJob, sessions, bytes, async (session, run) => {
    bySession.set(session, await run(session));
  });
  const timeOf = (exchange: Exchange): number => exchange.at(-1)?.at.time ?? 0;
  const byTime = (a: Exchange, b: Exchange): number => timeOf(a) - timeOf(b);
  const recorded = sessions.flatMap((session) => bySession.get(session) ?? []).sort(byTime);
  const first = new Map<string, Exchange>();
  for (const exchange of [...recorded, ...history.map((prompt) => [shortened(prompt)])]) {
    const key = exchange.map(({ text }) => text).join('\0');
    const known = first.get(key);
    // The history has a prompt a moment before its transcript does, but only the transcript opens as a conversation.
    if (!known || timeOf(exchange) < timeOf(known) - SAME_PROMPT_MS) first.set(key, exchange);
  }
  return [...first.values()].sort(byTime).flat();
}

/** The two ends of a long message. Half a secret would not be recognized, so it is masked before it is cut. */
function shortened(message: Message): Message {
  if (message.text.length <= MAX_TYPED_LENGTH) return message;
  const text = masked(message.text);
  return {
    ...message,
    text: detached(`${text.slice(0, MAX_TYPED_LENGTH - ENDING_LENGTH - 1)}\n${text.slice(-ENDING_LENGTH)}`),
  };
}
