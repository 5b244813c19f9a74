// How the extension calls a job in the worker thread. Both ends are here.
import { Worker, type MessagePort } from 'node:worker_threads';
import { t } from '@vscode/l10n';
import type { OnProgress } from '../../audit/request';
import { causeOf } from '../../history/refusal';
import type { Jobs } from './jobs';
import type { listMemory } from './listing';

type Groups = Jobs & { readonly listing: { readonly list: typeof listMemory } };

/** Every method of every group, as in `review.accept`. */
type JobName = { [G in keyof Groups]: `${G}.${keyof Groups[G] & string}` }[keyof Groups];
type Job<N> = N extends `${infer G extends keyof Groups}.${infer M}`
  ? Extract<Groups[G][M & keyof Groups[G]], (...args: never[]) => unknown>
  : never;
type Result<N> = Promise<Awaited<ReturnType<Job<N>>>>;

export interface Supervision {
  readonly onProgress: OnProgress;
  /** Stops the job at its next report of progress. The call then rejects. */
  readonly signal: AbortSignal;
}

interface Call {
  readonly id: number;
  readonly job: JobName;
  readonly args: readonly unknown[];
  /** Shared memory, since a thread that is busy reads no message. */
  readonly stop: Int32Array | undefined;
}

type Reply = { readonly id: number } & (
  { readonly value: unknown } | { readonly error: string } | { readonly progress: Parameters<OnProgress> }
);

/** A job that ends sooner shows no progress, which would only flicker. */
const FIRST_PROGRESS_MS = 500;
const PROGRESS_EVERY_MS = 250;

/** Calls are answered one at a time, in order, so an audit never sees half of a delete. */
export function answerCalls(port: MessagePort, groupOf: (name: keyof Groups) => Groups[keyof Groups]): void {
  let queue = Promise.resolve();
  port.on('message', ({ id, job, args, stop }: Call) => {
    queue = queue.then(async () => {
      try {
        const [name, method] = job.split('.') as [keyof Groups, string];
        const group = groupOf(name);
        const run = Reflect.get(group, method) as (...args: unknown[]) => unknown;
        const value = await run.call(group, ...args, ...(stop ? [reporter(port, id, stop)] : []));
        port.postMessage({ id, value } satisfies Reply);
      } catch (error) {
        port.postMessage({ id, error: causeOf(error) } satisfies Reply);
      }
    });
  });
}

function reporter(port: MessagePort, id: number, stop: Int32Array): OnProgress {
  let due = performance.now() + FIRST_PROGRESS_MS;
  return (...progress) => {
    if (Atomics.load(stop, 0) !== 0) throw new Error(t('Stopped.'));
    if (performance.now() < due) return;
    due = performance.now() + PROGRESS_EVERY_MS;
    port.postMessage({ id, progress } satisfies Reply);
  };
}

/** Starts the thread at the first call, and again if it has died. */
export class WorkerClient {
  readonly #script: string;
  readonly #env: NodeJS.ProcessEnv | undefined;
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  #worker: Worker | undefined;
  #calls = 0;
  #disposed = false;

  constructor(script: string, env?: NodeJS.ProcessEnv) {
    this.#env = env;
    this.#script = script;
  }

  call<N extends JobName>(job: N, ...args: Parameters<Job<N>>): Result<N> {
    return this.#send({ job, args, stop: undefined }) as Result<N>;
  }

  /** For a long job. It is given an `OnProgress` after these arguments. */
  supervise<N extends JobName>(
    { onProgress, signal }: Supervision,
    job: N,
    ...args: Parameters<Job<N>>
  ): Result<N> {
    const stop = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    signal.addEventListener('abort', () => Atomics.store(stop, 0, 1));
    stop[0] = Number(signal.aborted);
    return this.#send({ job, args, stop }, onProgress) as Result<N>;
  }

  dispose(): void {
    this.#disposed = true;
    void this.#worker?.terminate();
  }

  #send(call: Omit<Call, 'id'>, onProgress?: OnProgress): Promise<unknown> {
    if (this.#disposed) return Promise.reject(new Error(t('Memblame has stopped.')));
    const id = ++this.#calls;
    this.#worker ??= this.#start();
    this.#worker.postMessage({ ...call, id } satisfies Call);
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, (reply) => {
        if ('progress' in reply) return onProgress?.(...reply.progress);
        this.#waiting.delete(id);
        if ('error' in reply) reject(new Error(reply.error));
        else resolve(reply.value);
      });
    });
  }

  #start(): Worker {
    let error = t("Memblame's worker stopped.");
    return new Worker(this.#script, { env: workerEnvironment(this.#env ?? process.env) })
      .on('message', (reply: Reply) => this.#waiting.get(reply.id)?.(reply))
      .on('error', (cause) => (error = t("Memblame's worker stopped: {0}", causeOf(cause))))
      .on('exit', () => {
        this.#worker = undefined;
        for (const [id, settle] of this.#waiting) settle({ id, error });
      });
  }
}

/** Windows ignores the case of a variable's name, and spells one `Path`. A worker's copy of them does not ignore it. */
function workerEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  if (process.platform !== 'win32') return env;
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name.toUpperCase(), value]));
}
