// How a worker's requests are made by the extension. Both ends are here.
// The editor gives its proxy, sign-in and certificates only to the `fetch` of the extension's own thread.
import { randomUUID } from 'node:crypto';
import { BroadcastChannel } from 'node:worker_threads';
import { causeOf } from '../../history/refusal';

/** Memblame only reads, so a request has no method or body. */
interface Get {
  readonly id: number;
  readonly url: string;
  readonly headers: [string, string][];
}

type Reply = { readonly id: number } & (
  | { readonly status: number; readonly headers: [string, string][]; readonly body: ArrayBuffer }
  | { readonly error: string }
);

/**
 * Performs the requests of `job`, which passes the relay's name to a worker. Open requests are aborted when
 * the job ends.
 */
export async function withFetchRelay<T>(job: (relay: string) => Promise<T>): Promise<T> {
  const channel = new BroadcastChannel(randomUUID());
  const ended = new AbortController();
  channel.onmessage = ({ data }) =>
    void replyTo(data as Get, ended.signal).then((reply) => {
      if (!ended.signal.aborted) channel.postMessage(reply);
    });
  try {
    return await job(channel.name);
  } finally {
    ended.abort();
    channel.close();
  }
}

async function replyTo({ id, url, headers }: Get, signal: AbortSignal): Promise<Reply> {
  try {
    const response = await fetch(url, { headers, signal });
    return {
      id,
      status: response.status,
      headers: [...response.headers],
      body: await response.arrayBuffer(),
    };
  } catch (error) {
    return { id, error: causeOf(error) };
  }
}

/** A `fetch` for the worker. */
export function fetchThrough(relay: string): typeof fetch {
  const channel = new BroadcastChannel(relay);
  const waiting = new Map<number, (reply: Reply) => void>();
  channel.onmessage = ({ data }) => waiting.get((data as Reply).id)?.(data as Reply);
  let requests = 0;
  return async (input, init) => {
    const { url, headers } = new Request(input, init);
    const id = ++requests;
    const reply = await new Promise<Reply>((resolve, reject) => {
      waiting.set(id, resolve);
      init?.signal?.addEventListener('abort', () => reject(init.signal?.reason as Error));
      channel.postMessage({ id, url, headers: [...headers] } satisfies Get);
    }).finally(() => waiting.delete(id));
    if ('error' in reply) throw new TypeError(reply.error);
    return new Response(reply.body.byteLength > 0 ? reply.body : null, reply);
  };
}
