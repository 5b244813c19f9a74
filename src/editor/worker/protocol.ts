// How the extension calls a job in the worker thread. Both ends are here.
import { Worker, type MessagePort } from 'node:worker_threads';
import { t } from '@vscode/l10n';
import { causeOf } from '../../history/refusal';
import type { OnProgress } from '../../transcripts/jobs';
import type { Jobs } from './jobs';

/** Every method of every group, as in `review.accept`. */
type JobName = { [G in keyof Jobs]: `${G}.${keyof Jobs[G] & string}` }[keyof Jobs];
type Job<N> = N extends `${infer G extends keyof Jobs}.${infer M}`
  ? Extract<Jobs[G][M & keyof Jobs[G]], (...args: never[]) => unknown>
  : never;
type Result<N> = Promise<Awaited<ReturnType<Job<N>>>>;

export interface Supervision {
  readonly onProgress: OnProgress;
  /** Stops the job. The call then rejects. */
  readonly signal: AbortSignal;
}

interface Call {
  readonly id: number;
  readonly job: JobName;
  readonly args: readonly unknown[];
  readonly isSupervised: boolean;
}

interface Stop {
  readonly stop: Call['id'];
}

type Reply = { readonly id: number } & (
  { readonly value: unknown } | { readonly error: string } | { readonly progress: Parameters<OnProgress> }
);

/** A job that ends sooner shows no progress, which would only flicker. */
const FIRST_PROGRESS_MS = 500;
const PROGRESS_EVERY_MS = 250;

/** These read no memory, and yield often. They run beside the others, so that no audit waits for them. */
const BACKGROUND_JOBS: readonly JobName[] = ['health.gatherProofs'];

/** Calls are answered one at a time, in order, so an audit never sees half of a delete. */
export function answerCalls(port: MessagePort, jobs: Jobs): void {
  const stoppers = new Map<number, AbortController>();
  let queue = Promise.resolve();
  port.on('message', (message: Call | Stop) => {
    if ('stop' in message) return stoppers.get(message.stop)?.abort(new Error(t('Stopped.')));
    const { id, job, args, isSupervised } = message;
    const stopper = new AbortController();
    const supervision: Supervision = { onProgress: reporter(port, id), signal: stopper.signal };
    stoppers.set(id, stopper);
    const answered = queue.then(async () => {
      try {
        const [name, method] = job.split('.') as [keyof Jobs, string];
        const run = Reflect.get(jobs[name], method) as (...args: unknown[]) => unknown;
        const value = await run.call(jobs[name], ...args, ...(isSupervised ? [supervision] : []));
        port.postMessage({ id, value } satisfies Reply);
      } catch (error) {
        port.postMessage({ id, error: causeOf(error) } satisfies Reply);
      }
      stoppers.delete(id);
    });
    if (!BACKGROUND_JOBS.includes(job)) queue = answered;
  });
}

function reporter(port: MessagePort, id: number): OnProgress {
  let due = performance.now() + FIRST_PROGRESS_MS;
  return (...progress) => {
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
    return this.#send(job, args) as Result<N>;
  }

  /** Calls a long job, which receives a `Supervision` after these arguments. */
  supervise<N extends JobName>(supervision: Supervision, job: N, ...args: Parameters<Job<N>>): Result<N> {
    return this.#send(job, args, supervision) as Result<N>;
  }

  dispose(): void {
    this.#disposed = true;
    void this.#worker?.terminate();
  }

  #send(job: JobName, args: readonly unknown[], supervision?: Supervision): Promise<unknown> {
    if (this.#disposed) return Promise.reject(new Error(t('Memblame has stopped.')));
    const id = ++this.#calls;
    this.#worker ??= this.#start();
    this.#worker.postMessage({ id, job, args, isSupervised: supervision !== undefined } satisfies Call);
    const stop = (): void => this.#worker?.postMessage({ stop: id } satisfies Stop);
    if (supervision?.signal.aborted) stop();
    else supervision?.signal.addEventListener('abort', stop);
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, (reply) => {
        if ('progress' in reply) return supervision?.onProgress(...reply.progress);
        this.#waiting.delete(id);
        if ('error' in reply) reject(new Error(reply.error));
        else resolve(reply.value);
      });
    });
  }

  #start(): Worker {
    let error = t("Memblame's worker stopped.");
    return new Worker(this.#script, {
      argv: ['--editor-worker'],
      env: workerEnvironment(this.#env ?? process.env),
    })
      .on('message', (reply: Reply) => this.#waiting.get(reply.id)?.(reply))
      .on('error', (cause) => (error = t("Memblame's worker stopped: {0}", causeOf(cause))))
      .on('exit', () => {
        this.#worker = undefined;
        for (const [id, settle] of this.#waiting) settle({ id, error });
      });
  }
}

/** Windows ignores case in variable names such as `Path`, but a worker's copy of the environment does not. */
function workerEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  if (process.platform !== 'win32') return env;
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name.toUpperCase(), value]));
}
