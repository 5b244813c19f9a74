// Searches all that the user typed in a project. That reads every transcript, so each answer is cached.
import { existsSync } from 'node:fs';
import { typedMessagesOf } from '../../agents/registry';
import { memoized } from '../../language/memoized';
import { masked } from '../../language/secrets';
import { detached } from '../../language/terms';
import type { WrittenText } from '../../provenance/claim';
import { searchPrompts, type PromptResult } from '../../provenance/old-prompts';
import { MAX_TYPED_LENGTH } from '../../provenance/retrieval';
import type { Message } from '../../transcripts/event';
import type { Job, JobRunner } from '../../transcripts/jobs';
import { sessionsSince, type Session, type Transcripts } from '../../transcripts/sessions';
import type { SearchCache } from './search-cache';

const SAME_PROMPT_MS = 60_000;

export const promptsJob: Job<Session, Message[]> = {
  name: 'prompts',
  async run(session, checkCancelled) {
    const prompts: Message[] = [];
    for await (const message of typedMessagesOf(session, checkCancelled)) prompts.push(withoutPaste(message));
    return prompts;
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
  const sessions = sessionsSince(transcripts, 0);
  // What the user said before a write changes only if an older transcript comes or goes.
  const olderBytes = memoized((time) =>
    sessions.reduce((sum, { end, bytes }) => sum + (end <= Number(time) ? bytes : 0), 0),
  );
  const keyOf = ({ text, at }: WrittenText): [Session, string] => [
    sessionWithId(at.session),
    JSON.stringify(['prompts', text, at.time, olderBytes(String(at.time))]),
  ];
  const results = new Map(texts.map((one) => [one, cache.get(...keyOf(one)) as PromptResult | undefined]));
  const missing = texts.filter((one) => !isCurrent(results.get(one)));
  if (missing.length > 0) {
    const statements = missing.map(({ text, at }) => ({ text, before: at.time }));
    const found = searchPrompts(statements, await promptsIn(sessions, sources));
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
async function promptsIn(sessions: readonly Session[], { jobs, transcripts }: Sources): Promise<Message[]> {
  const bySession = new Map<Session, Message[]>();
  const bytes = sessions.reduce((sum, session) => sum + session.bytes, 0);
  await jobs.forEach(promptsJob, sessions, bytes, async (session, run) => {
    bySession.set(session, await run(session));
  });
  const byTime = (a: Message, b: Message): number => a.at.time - b.at.time;
  const recorded = sessions.flatMap((session) => bySession.get(session) ?? []).sort(byTime);
  const first = new Map<string, Message>();
  for (const prompt of [...recorded, ...(transcripts.promptHistory?.() ?? []).map(withoutPaste)]) {
    // The history has a prompt a moment before its transcript does, but only the transcript can be opened as a conversation.
    const known = first.get(prompt.text);
    if (!known || prompt.at.time < known.at.time - SAME_PROMPT_MS) first.set(prompt.text, prompt);
  }
  return [...first.values()].sort(byTime);
}

/** Half a secret would not be recognized, so a message is masked before it is cut. */
function withoutPaste(message: Message): Message {
  const { text } = message;
  return text.length > MAX_TYPED_LENGTH
    ? { ...message, text: detached(masked(text).slice(0, MAX_TYPED_LENGTH)) }
    : message;
}
