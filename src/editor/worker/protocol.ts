// How the extension calls a job in the worker thread. Both ends are here.
import { Worker, type MessagePort } from 'node:worker_threads';
import { causeOf } from '../../history/refusal';
import type { Jobs } from './jobs';

/** Every method of every group, as in `review.accept`. */
type JobName = { [G in keyof Jobs]: `${G}.${keyof Jobs[G] & string}` }[keyof Jobs];
type Job<N> = N extends `${infer G extends keyof Jobs}.${infer M}`
  ? Extract<Jobs[G][M & keyof Jobs[G]], (...args: never[]) => unknown>
  : never;

interface Call {
  readonly id: number;
  readonly job: JobName;
  readonly args: readonly unknown[];
}

type Answer = { readonly id: number } & ({ readonly value: unknown } | { readonly error: string });

/** Calls are answered one at a time, in order, so an audit never sees half of a delete. */
export function answerCalls(port: MessagePort, jobs: Jobs): void {
  let queue = Promise.resolve();
  port.on('message', ({ id, job, args }: Call) => {
    queue = queue.then(async () => {
      try {
        const [group, method] = job.split('.') as [keyof Jobs, string];
        const run = Reflect.get(jobs[group], method) as (...args: unknown[]) => unknown;
        const value = await run.call(jobs[group], ...args);
        port.postMessage({ id, value } satisfies Answer);
      } catch (error) {
        port.postMessage({ id, error: causeOf(error) } satisfies Answer);
      }
    });
  });
}

/** Starts the thread at the first call, and again if it has died. */
export class WorkerClient {
  readonly #script: string;
  readonly #env: NodeJS.ProcessEnv | undefined;
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  #worker: Worker | undefined;
  #calls = 0;
  #disposed = false;

  constructor(script: string, env?: NodeJS.ProcessEnv) {
    this.#env = env;
    this.#script = script;
  }

  call<N extends JobName>(job: N, ...args: Parameters<Job<N>>): Promise<Awaited<ReturnType<Job<N>>>> {
    if (this.#disposed) return Promise.reject(new Error('Memblame has stopped.'));
    const id = ++this.#calls;
    this.#worker ??= this.#start();
    this.#worker.postMessage({ id, job, args } satisfies Call);
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, (answer) => {
        this.#waiting.delete(id);
        if ('error' in answer) reject(new Error(answer.error));
        else resolve(answer.value as Awaited<ReturnType<Job<N>>>);
      });
    });
  }

  dispose(): void {
    this.#disposed = true;
    void this.#worker?.terminate();
  }

  #start(): Worker {
    let error = "Memblame's worker stopped.";
    return new Worker(this.#script, { env: this.#env })
      .on('message', (answer: Answer) => this.#waiting.get(answer.id)?.(answer))
      .on('error', (cause) => (error = `Memblame's worker stopped: ${causeOf(cause)}`))
      .on('exit', () => {
        this.#worker = undefined;
        for (const [id, settle] of this.#waiting) settle({ id, error });
      });
  }
}
