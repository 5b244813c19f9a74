// Searches all that the user typed in a project. That reads every transcript, so each answer is cached.
import { existsSync } from 'node:fs';
import { exchangesOf } from '../../agents/registry';
import { hasCue } from '../../language/cues';
import { memoized } from '../../language/memoized';
import { changesOfMindIn } from '../../language/comparison/reversals';
import { masked } from '../../language/secrets';
import { detached } from '../../language/words';
import type { WrittenText } from '../../provenance/claim';
import { searchPrompts, type PromptResult } from '../../provenance/prompt-search';
import { MAX_TYPED_LENGTH } from '../../provenance/retrieval';
import { MAX_SHORT_LENGTH } from '../../provenance/replies';
import { storageOf } from '../../transcripts/database-transcripts';
import type { Message } from '../../transcripts/event';
import type { Job, JobRunner } from '../../transcripts/jobs';
import { sessionsSince, type Bookmark, type Session, type Transcripts } from '../../transcripts/sessions';
import type { SearchCache } from './search-cache';

const SAME_PROMPT_MS = 60_000;

/** What is kept of the end of a long message. People often paste first, and say what they want afterwards. */
const ENDING_LENGTH = 1000;

/** A prompt, after the reply that it answers if it is short or a yes. */
type Exchange = readonly Message[];

/** The typed messages of a session that change the user's mind, and how far it was read. */
interface Changes extends Bookmark {
  readonly messages: Message[];
}

/** What this search saw on its way, which spares the checks for outdated notes a second reading. */
export const changesSeen = new WeakMap<Session, Changes>();

export const promptsJob: Job<Session, { exchanges: Exchange[]; changes: Changes }> = {
  name: 'prompts',
  async run(session, checkCancelled) {
    const exchanges: Exchange[] = [];
    const changes: Changes = { messages: [] };
    let reply: Message | undefined;
    for await (const message of exchangesOf(session, checkCancelled, changes)) {
      const lead = reply && isAnswer(message) ? [reply] : [];
      reply = message.author === 'user' ? undefined : message;
      if (reply) continue;
      exchanges.push([...lead, message].map(shortened));
      if (!message.messageKind && changesOfMindIn(message.text).length > 0) changes.messages.push(message);
    }
    return { exchanges, changes };
  },
};

function isAnswer({ author, messageKind, text }: Message): boolean {
  if (author !== 'user' || messageKind === 'approved') return false;
  return text.length <= MAX_SHORT_LENGTH || hasCue('assents', text);
}

interface Sources {
  readonly transcripts: Transcripts;
  readonly jobs: JobRunner;
  readonly cache: SearchCache;
  readonly credentials: readonly string[];
  readonly sessionWithId: (id: string) => Session;
}

export async function searchEarlierPrompts(
  texts: readonly WrittenText[],
  sources: Sources,
): Promise<PromptResult[]> {
  const { transcripts, cache, credentials, sessionWithId } = sources;
  if (texts.length === 0) return [];
  const sessions = sessionsSince(transcripts, 0);
  const history = transcripts.promptHistory?.() ?? [];
  // What the user said before a write changes only if an older transcript or prompt comes or goes.
  // A session that goes on after the write counts as one byte, so that its growth changes nothing.
  const revisionAt = memoized((time) => [
    sessions.reduce(
      (sum, { start = 0, end, bytes }) => sum + (start > Number(time) ? 0 : end > Number(time) ? 1 : bytes),
      0,
    ),
    history.filter(({ at }) => at.time <= Number(time)).length,
  ]);
  const keyOf = ({ text, at }: WrittenText): [Session, string] => [
    sessionWithId(at.session),
    JSON.stringify(['prompts', text, at.time, revisionAt(String(at.time)), credentials]),
  ];
  const results = new Map(texts.map((one) => [one, cache.get(...keyOf(one)) as PromptResult | undefined]));
  const missing = texts.filter((one) => !isCurrent(results.get(one)));
  if (missing.length > 0) {
    const statements = missing.map(({ text, at }) => ({ text, before: at.time, session: at.session }));
    const found = searchPrompts(statements, await promptsIn(sessions, history, sources.jobs), credentials);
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
  return [...result.support, result.possibleSource, result.takenBack, ...result.quoted].every(
    (one) => !one || existsSync(storageOf(one.at.transcript).file),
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
    const { exchanges, changes } = await run(session);
    bySession.set(session, exchanges);
    changesSeen.set(session, changes);
  });
  const timeOf = (exchange: Exchange): number => exchange.at(-1)?.at.time ?? 0;
  const recorded = sessions.flatMap((session) => bySession.get(session) ?? []);
  // The history has a prompt a moment before its transcript does, but only the transcript opens as a conversation.
  const ranked = [
    ...recorded.map((exchange) => ({ exchange, time: timeOf(exchange) })),
    ...history.map((prompt) => ({ exchange: [shortened(prompt)], time: prompt.at.time + SAME_PROMPT_MS })),
  ].sort((a, b) => a.time - b.time);
  const seen = new Set<string>();
  const firsts = ranked.filter(({ exchange }) => {
    const key = exchange.map(({ text }) => text).join('\0');
    if (seen.has(key)) return false;
    // A rule that was taken back may be given again in the same words.
    if (changesOfMindIn(exchange.at(-1)?.text ?? '').length > 0) seen.clear();
    return seen.add(key);
  });
  return firsts
    .map(({ exchange }) => exchange)
    .sort((a, b) => timeOf(a) - timeOf(b))
    .flat();
}

/** The two ends of a long message, other than a plan. Half a secret would not be recognized, so it is masked before it is cut. */
function shortened(message: Message): Message {
  if (message.text.length <= MAX_TYPED_LENGTH || message.messageKind === 'approved') return message;
  const text = masked(message.text);
  return {
    ...message,
    text: detached(`${text.slice(0, MAX_TYPED_LENGTH - ENDING_LENGTH - 1)}\n${text.slice(-ENDING_LENGTH)}`),
  };
}
