// All calls to the service, which are read-only. Only the bundle `dreams.js` contains this file and the SDK.
import Anthropic, { APIConnectionError, APIError, NotFoundError, type Middleware } from '@anthropic-ai/sdk';
import type { BetaDream } from '@anthropic-ai/sdk/resources/beta/dreams';
import type { BetaManagedAgentsSessionEvent } from '@anthropic-ai/sdk/resources/beta/sessions/events';
import { t } from '@vscode/l10n';
import type { Event } from '../../transcripts/event';
import { mergeByTime } from '../../transcripts/merge';
import type { ApiAccess, Dream, MemoryVersion } from '../dream';
import { EventReader, instructionsAt } from './events';
import type { HostedStore } from './store-states';

/** The SDK waits as long as a 429 asks it to, and then tries again. */
const RETRIES = 4;
const TIMEOUT_MS = 60_000;
/** The largest page size that the API allows when texts are included. */
const FULL_PAGE = { view: 'full', limit: 20 } as const;

/** A proxy or a sign-in page answers in HTML, which the SDK would read as an empty list or as the service's refusal. */
const rejectNonJsonResponses: Middleware = async (request, next) => {
  const response = await next(request);
  const isTemporary = response.status === 429 || response.status >= 500;
  if (isTemporary || /\bjson\b/i.test(response.headers.get('content-type') ?? '')) return response;
  await response.body?.cancel();
  throw new Error(
    t(
      'The answer from {0} (status {1}) did not come from the service. A proxy or a sign-in page may be in the way.',
      new URL(request.url).origin,
      response.status,
    ),
  );
};

export class ApiClient {
  readonly #client: Anthropic;

  constructor({ key, address, fetch }: ApiAccess) {
    if (address !== undefined && !isSafe(address))
      throw new Error(
        t('The API key was not sent to {0}. The address must use https or be on this machine.', address),
      );
    this.#client = new Anthropic({
      apiKey: key,
      baseURL: address ?? null,
      fetch,
      middleware: [rejectNonJsonResponses],
      maxRetries: RETRIES,
      timeout: TIMEOUT_MS,
      // Its log goes to stdout, and holds what was fetched.
      logLevel: 'off',
      openTelemetry: false,
    });
  }

  /** Newest first. */
  async dreams(withArchived: boolean): Promise<BetaDream[]> {
    const dreams: BetaDream[] = [];
    for await (const dream of this.#client.beta.dreams.list({ include_archived: withArchived }))
      dreams.push(dream);
    return dreams;
  }

  dream(id: string): Promise<BetaDream> {
    return this.#client.beta.dreams.retrieve(id);
  }

  async store(id: string): Promise<HostedStore> {
    const { memories: listed, memoryVersions } = this.#client.beta.memoryStores;
    const memories = new Map<string, { file: string; text: string; time: number }>();
    for await (const one of listed.list(id, FULL_PAGE)) {
      if (one.type === 'memory')
        memories.set(one.id, {
          file: one.path.slice(1),
          text: one.content ?? '',
          time: Date.parse(one.updated_at),
        });
    }
    const versions: MemoryVersion[] = [];
    for await (const {
      memory_id,
      created_at,
      created_by: by,
      operation,
      path,
      content,
    } of memoryVersions.list(id, FULL_PAGE)) {
      versions.push({
        memory: memory_id,
        time: Date.parse(created_at),
        operation,
        file: path?.slice(1) ?? null,
        text: content ?? null,
        session: by?.type === 'session_actor' ? by.session_id : undefined,
        isTyped: by?.type === 'user_actor',
      });
    }
    return { memories, versions: versions.reverse().sort((a, b) => a.time - b.time) };
  }

  /** The session's instructions, then its events in order of time. Undefined if the session was deleted. */
  async events(id: string): Promise<Event[] | undefined> {
    const { sessions } = this.#client.beta;
    const reader = new EventReader(id);
    const threads: string[] = [];
    const read = async (pages: AsyncIterable<BetaManagedAgentsSessionEvent>): Promise<Event[]> => {
      const events: Event[] = [];
      for await (const event of pages) {
        if (event.type === 'session.thread_created' && !threads.includes(event.session_thread_id))
          threads.push(event.session_thread_id);
        events.push(...reader.read(event));
      }
      return events;
    };
    try {
      const { agent, resources } = await sessions.retrieve(id);
      const guidance = resources.flatMap((one) =>
        one.type === 'memory_store' ? (one.instructions ?? []) : [],
      );
      const instructions = instructionsAt(reader.start, [agent.system ?? '', ...guidance].join('\n\n'));
      const all = [[instructions, ...(await read(sessions.events.list(id, { order: 'asc' })))]];
      for (const thread of threads) {
        reader.switchToThread(thread);
        all.push(await read(sessions.threads.events.list(thread, { session_id: id })));
      }
      return [...mergeByTime(all.map((events) => ({ start: 0, events: events.values() })))];
    } catch (error) {
      if (error instanceof NotFoundError) return undefined;
      throw error;
    }
  }

  /** Turns an API error into one with a readable message. `missing` is the message for a 404. */
  explain(error: unknown, missing: string): unknown {
    if (!(error instanceof APIError)) return error;
    const { status, apiMessage } = error as APIError;
    const causes: Readonly<Record<number, string>> = {
      401: t('The API key was refused.'),
      403: t(
        'This API key does not have permission. Dreams are a research preview, and you must request access.',
      ),
      404: missing,
      429: t('The service’s rate limit was still exceeded after {0} tries. Try again later.', RETRIES + 1),
    };
    const cause =
      error instanceof APIConnectionError
        ? t('{0} could not be reached.', new URL(this.#client.baseURL).origin)
        : (causes[status ?? 0] ?? t('The service answered with status {0}.', String(status)));
    return new Error(apiMessage ? t('{0} The service says: {1}', cause, apiMessage) : cause, {
      cause: error,
    });
  }
}

function isSafe(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const { protocol, hostname } = new URL(address);
  return (
    protocol === 'https:' || (protocol === 'http:' && ['localhost', '127.0.0.1', '[::1]'].includes(hostname))
  );
}

export function dreamOf({ id, status, created_at, ended_at, inputs, outputs, error }: BetaDream): Dream {
  return {
    id,
    status,
    created: created_at,
    ended: ended_at,
    input: inputs.find((input) => input.type === 'memory_store')?.memory_store_id ?? '',
    output: outputs[0]?.memory_store_id ?? null,
    sessions: inputs.flatMap((input) => (input.type === 'sessions' ? input.session_ids : [])),
    error: error && `${error.message} (${error.type})`,
  };
}
