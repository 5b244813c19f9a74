// A list of jobs that this thread and a second one work through together. Both ends are here.
// Whatever the second thread fails to deliver is done by the first, so its failure only costs time.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from 'node:worker_threads';

/** Work that gives the same result in either thread. Jobs and results are plain data. */
export interface Task<Job, Result> {
  readonly name: string;
  /** `pause` must be called often. */
  run(job: Job, pause: () => void): Result;
}

/** What the second thread is sent for each list. */
export interface Orders {
  readonly task: string;
  readonly jobs: readonly unknown[];
  /** In shared memory: whether either thread has begun each job. */
  readonly begun: Int32Array;
  /** In shared memory: rises for as long as the second thread gets on. */
  readonly pulse: Int32Array;
  readonly results: MessagePort;
}

/** With no result, the job is handed back. */
type Reply<Result> = { readonly at: number } | { readonly at: number; readonly result: Result };

/** After this long with no pulse, the second thread's job is done here. */
const PATIENCE_MS = 1000;
/** By default a thread takes 48 MB for new objects, and can send data too deep for the first one's stack. */
const LIMITS = { maxYoungGenerationSizeMb: 24, stackSizeMb: 1 };

/** The bundle of `helper.ts`, which lies beside every other. */
export function helperScript(): string {
  return join(__dirname, 'helper.js');
}

/** It keeps no process alive. It ends with the next list that is shared, or with the thread that started it. */
let idle: Worker | undefined;

export class SharedJobs<Job, Result> {
  readonly #jobs: readonly Job[];
  readonly #runHere: (job: Job) => Result;
  readonly #begun: Int32Array;
  readonly #pulse = sharedIntegers(1);
  readonly #done = new Map<number, Result>();
  readonly #handedBack = new Set<number>();
  readonly #results: MessagePort | undefined;
  #thread: Worker | undefined;
  #next = 0;

  /** `helper` is the script that calls `help`. With none, every job goes to `runHere`. */
  constructor(
    task: Task<Job, Result>,
    jobs: readonly Job[],
    runHere: (job: Job) => Result,
    helper: string | undefined,
  ) {
    this.#jobs = jobs;
    this.#runHere = runHere;
    this.#begun = sharedIntegers(jobs.length);
    if (helper === undefined || jobs.length < 2 || availableParallelism() < 2) return;
    const { port1, port2: results } = new MessageChannel();
    this.#results = port1;
    const orders: Orders = { task: task.name, jobs, begun: this.#begun, pulse: this.#pulse, results };
    try {
      this.#thread = idle ?? new Worker(helper, { resourceLimits: LIMITS }).on('error', () => undefined);
      idle = undefined;
      this.#thread.postMessage(orders, [results]);
    } catch {
      // The system allows no more threads, or the jobs cannot be sent.
    }
  }

  /** A job's result, once. While the second thread is at it, later jobs are done here; with none left, `pause` is called often. */
  take(at: number, pause?: () => void): Result {
    const runHere = (which: number): Result => this.#runHere(this.#jobs[which] as Job);
    if (begin(this.#begun, at)) return runHere(at);
    for (;;) {
      const pulse = Atomics.load(this.#pulse, 0);
      this.#receive();
      const result = this.#done.get(at);
      if (this.#done.delete(at)) return result as Result;
      if (this.#handedBack.has(at)) return runHere(at);
      while (this.#next < this.#begun.length && !begin(this.#begun, this.#next)) this.#next++;
      if (this.#next < this.#begun.length) this.#done.set(this.#next, runHere(this.#next));
      else if (Atomics.wait(this.#pulse, 0, pulse, PATIENCE_MS) === 'timed-out') return runHere(at);
      else pause?.();
    }
  }

  /** Once every result is taken: leaves the thread to the next list, with all that it has loaded and compiled. */
  leaveThread(): void {
    if (idle || !this.#thread) return;
    this.#thread.unref();
    [idle, this.#thread] = [this.#thread, undefined];
  }

  /** Results that were not taken are lost. */
  close(): void {
    this.#results?.close();
    void this.#thread?.terminate();
  }

  #receive(): void {
    try {
      for (let received; (received = this.#results && receiveMessageOnPort(this.#results));) {
        const reply = received.message as Reply<Result>;
        if ('result' in reply) this.#done.set(reply.at, reply.result);
        else this.#handedBack.add(reply.at);
      }
    } catch {
      // A result that cannot be received is waited for in vain, and then worked out here.
    }
  }
}

/** The second thread's part. */
export function help(orders: Orders, tasks: readonly Task<never, unknown>[]): void {
  const { jobs, begun, pulse, results } = orders;
  const task = tasks.find(({ name }) => name === orders.task);
  const beat = (): void => {
    Atomics.add(pulse, 0, 1);
    Atomics.notify(pulse, 0);
  };
  for (const [at, job] of jobs.entries()) {
    if (!task || !begin(begun, at)) continue;
    try {
      results.postMessage({ at, result: task.run(job as never, beat) } satisfies Reply<unknown>);
    } catch {
      results.postMessage({ at } satisfies Reply<unknown>);
    }
    beat();
  }
}

/** Whether this thread is the first to begin a job. */
function begin(begun: Int32Array, at: number): boolean {
  return Atomics.exchange(begun, at, 1) === 0;
}

function sharedIntegers(count: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(count * Int32Array.BYTES_PER_ELEMENT));
}
