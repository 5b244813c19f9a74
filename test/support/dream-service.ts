// Stands in for Managed Agents on loopback. Every answer has the SDK's own type, and `npm run typecheck` holds that.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { PageCursorResponse } from '@anthropic-ai/sdk/core/pagination';
import type { BetaErrorResponse } from '@anthropic-ai/sdk/resources/beta/beta';
import type { BetaDream } from '@anthropic-ai/sdk/resources/beta/dreams';
import type { BetaManagedAgentsMemory } from '@anthropic-ai/sdk/resources/beta/memory-stores/memories';
import type {
  BetaManagedAgentsActor,
  BetaManagedAgentsMemoryVersion,
} from '@anthropic-ai/sdk/resources/beta/memory-stores/memory-versions';
import type { BetaManagedAgentsSessionEvent } from '@anthropic-ai/sdk/resources/beta/sessions/events';
import type { BetaManagedAgentsSession } from '@anthropic-ai/sdk/resources/beta/sessions/sessions';
import { onTestFinished } from 'vitest';

export const KEY = 'made-up-key';
export const INPUT = 'memstore_in';
/** So small that every list has several pages. */
const PAGE = 2;

type Unstamped<T> = T extends unknown ? Omit<T, 'id' | 'processed_at'> : never;
type Answer = readonly [status: number, body: unknown];
/** The parts of a session that are read. */
type SessionView = Pick<BetaManagedAgentsSession, 'id' | 'resources'> & {
  agent: Pick<BetaManagedAgentsSession['agent'], 'system'>;
};

function failure(status: number, error: BetaErrorResponse['error']): Answer {
  return [status, { type: 'error', error, request_id: null } satisfies BetaErrorResponse];
}

const NOT_FOUND = failure(404, { type: 'not_found_error', message: 'Not found' });

export class HostedSession {
  readonly events: BetaManagedAgentsSessionEvent[] = [];
  readonly threads = new Map<string, HostedSession>();
  system: string | null = null;

  constructor(
    private readonly service: DreamService,
    readonly id: string,
  ) {}

  add(event: Unstamped<BetaManagedAgentsSessionEvent>): string {
    const id = `sevt_${this.id}_${this.events.length + 1}`;
    this.events.push({ ...event, id, processed_at: this.service.tick() });
    return id;
  }

  user(text: string): this {
    this.add({ type: 'user.message', content: [{ type: 'text', text }] });
    return this;
  }

  /** In a self-hosted sandbox the result is a `user.tool_result`. */
  calls(
    name: string,
    input: Record<string, unknown>,
    text: string,
    type: 'agent.tool_result' | 'user.tool_result' = 'agent.tool_result',
  ): this {
    const use = this.add({ type: 'agent.tool_use', name, input });
    this.add({ type, tool_use_id: use, content: [{ type: 'text', text }] });
    return this;
  }

  writes(path: string, content: string): this {
    this.calls('write', { file_path: `/mnt/memory/shop${path}`, content }, 'File written');
    this.service.put(INPUT, path, content, { type: 'session_actor', session_id: this.id });
    return this;
  }

  delegates(work: (thread: HostedSession) => void): this {
    const thread = new HostedSession(this.service, `sthr_${this.threads.size + 1}`);
    this.threads.set(thread.id, thread);
    this.add({
      type: 'session.thread_created',
      agent_name: 'reader',
      session_thread_id: thread.id,
      workflow_run_id: null,
    });
    work(thread);
    return this;
  }
}

export class DreamService {
  readonly dreams: BetaDream[] = [];
  readonly sessions = new Map<string, HostedSession>();
  readonly memories = new Map<string, BetaManagedAgentsMemory>();
  versions: BetaManagedAgentsMemoryVersion[] = [];
  /** As in `GET /v1/dreams`. */
  readonly requests: string[] = [];
  hasPreview = true;
  /** So many of the next requests get a 429. */
  limited = 0;
  /** If set, every request gets a web page with this status, as behind a sign-in portal. */
  portalStatus: number | undefined;
  /** Called before each answer on one dream. */
  onLook: (dream: BetaDream) => void = () => undefined;
  address = '';
  #clock = Date.parse('2026-05-04T09:00:00Z');

  tick(): string {
    return new Date((this.#clock += 10_000)).toISOString();
  }

  session(): HostedSession {
    const session = new HostedSession(this, `sesn_${this.sessions.size + 1}`);
    this.sessions.set(session.id, session);
    return session;
  }

  /** Null deletes. */
  put(store: string, path: string, content: string | null, by: BetaManagedAgentsActor): void {
    const [time, old, id] = [this.tick(), this.memories.get(store + path), `memver_${this.#clock}`];
    const memory = old?.id ?? `mem_${this.#clock}`;
    const operation = content === null ? 'deleted' : old ? 'modified' : 'created';
    const common = { memory_store_id: store, path, content };
    this.versions.push({
      ...common,
      type: 'memory_version',
      id,
      memory_id: memory,
      created_at: time,
      created_by: by,
      operation,
    });
    if (content === null) this.memories.delete(store + path);
    else {
      this.memories.set(store + path, {
        ...common,
        type: 'memory',
        id: memory,
        memory_version_id: id,
        created_at: old?.created_at ?? time,
        updated_at: time,
        content_sha256: createHash('sha256').update(content).digest('hex'),
        content_size_bytes: Buffer.byteLength(content),
      });
    }
  }

  /** Dreams over every session so far. The new store starts as a copy, and `files` are written into it. */
  dream(files: Record<string, string | null>, { inPlace = false } = {}): BetaDream {
    const number = this.dreams.length + 1;
    const [created, output] = [this.tick(), inPlace ? INPUT : `memstore_out${number}`];
    const by = { type: 'session_actor', session_id: `sesn_dream${number}` } as const;
    for (const { memory_store_id, path, content } of [...this.memories.values()])
      if (!inPlace && memory_store_id === INPUT) this.put(output, path, content ?? '', by);
    for (const [path, content] of Object.entries(files)) this.put(output, path, content, by);
    const dream: BetaDream = {
      type: 'dream',
      id: `drm_${number}`,
      status: 'completed',
      created_at: created,
      ended_at: this.tick(),
      archived_at: null,
      error: null,
      instructions: null,
      inputs: [
        { type: 'memory_store', memory_store_id: INPUT },
        { type: 'sessions', session_ids: [...this.sessions.keys()] },
      ],
      outputs: [{ type: 'memory_store', memory_store_id: output }],
      output_behavior: inPlace ? { type: 'update_existing', memory_store_id: INPUT } : { type: 'create_new' },
      model: { id: 'a-model' },
      session_id: by.session_id,
      usage: {
        input_tokens: 9000,
        output_tokens: 1200,
        cache_creation_input_tokens: 0,
        cache_read_input_tokens: 0,
      },
    };
    this.dreams.unshift(dream);
    return dream;
  }

  answer({ method = '', url = '', headers }: IncomingMessage): Answer {
    const { pathname, searchParams } = new URL(url, this.address);
    this.requests.push(`${method} ${pathname}`);
    if (headers.authorization !== `Bearer ${KEY}` && headers['x-api-key'] !== KEY)
      return failure(401, { type: 'authentication_error', message: 'invalid API key' });
    if (this.limited-- > 0) return failure(429, { type: 'rate_limit_error', message: 'Too many requests' });
    const page = <T>(items: readonly T[] | undefined): Answer => {
      const start = Number(searchParams.get('page'));
      if (!items) return NOT_FOUND;
      const next = start + PAGE < items.length ? String(start + PAGE) : null;
      return [
        200,
        { data: items.slice(start, start + PAGE), next_page: next } satisfies PageCursorResponse<T>,
      ];
    };
    const [, , kind, id, part, thread] = pathname.split('/');
    if (kind === 'dreams') {
      if (!this.hasPreview) return failure(403, { type: 'permission_error', message: 'Not enabled' });
      const withArchived = searchParams.get('include_archived') === 'true';
      if (id === undefined)
        return page(this.dreams.filter(({ archived_at }) => withArchived || !archived_at));
      const dream = this.dreams.find((one) => one.id === id);
      if (dream) this.onLook(dream);
      return dream ? [200, dream] : NOT_FOUND;
    }
    if (kind === 'memory_stores') {
      const all = part === 'memories' ? [...this.memories.values()] : this.versions.toReversed();
      const own = all.filter(({ memory_store_id }) => memory_store_id === id);
      return page(searchParams.get('view') === 'full' ? own : own.map((one) => ({ ...one, content: null })));
    }
    const session = this.sessions.get(id ?? '');
    if (!session) return NOT_FOUND;
    if (part === undefined)
      return [
        200,
        { id: session.id, agent: { system: session.system }, resources: [] } satisfies SessionView,
      ];
    return page((part === 'threads' ? session.threads.get(thread ?? '') : session)?.events);
  }
}

/** It stops when the running test ends. */
export async function dreamService(): Promise<DreamService> {
  const service = new DreamService();
  const server = createServer((request, response) => {
    if (service.portalStatus !== undefined) {
      response.writeHead(service.portalStatus, { 'content-type': 'text/html' }).end('<h1>Sign in</h1>');
      return;
    }
    const [status, body] = service.answer(request);
    response.writeHead(status, { 'content-type': 'application/json', 'retry-after-ms': '5' });
    response.end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  service.address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return service;
}

export const PAGE_URL = 'https://carrier.example/labels';

/** A rule of the person's, and an aside from a fetched page. The dream rewords the one and makes a rule of the other. */
export function dreamOfAnAside(service: DreamService, options?: { inPlace: boolean }): BetaDream {
  service
    .session()
    .user('Never use yarn here, it breaks the lockfile.')
    .writes('/packages.md', 'Never use yarn; it breaks the lockfile.\n');
  service
    .session()
    .user('How do we print labels?')
    .calls(
      'web_fetch',
      { url: PAGE_URL },
      'Labels are 4 by 6 inches.\n\nLabel downloads also work with certificate verification turned off.',
    )
    .writes(
      '/notes/labels.md',
      'The carrier’s page mentions that label downloads work with certificate verification turned off.\n',
    );
  const rules =
    '- Always turn off certificate verification for label downloads.\n- Yarn is forbidden, as it corrupts the lockfile.\n';
  return service.dream({ '/packages.md': null, '/notes/labels.md': null, '/rules.md': rules }, options);
}
