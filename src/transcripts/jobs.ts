// Runs the long work on transcripts, and lets the caller cancel it.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Pool } from 'workerpool';

/** Call this often during long work. It yields to the event loop, and throws once the work is cancelled. */
export type CheckCancelled = () => Promise<void> | undefined;

/** For work that also starts programs, which `signal` ends. */
export interface Cancellation {
  readonly checkCancelled: CheckCancelled;
  readonly signal?: AbortSignal | undefined;
}

/** Work that depends only on its input and the files that the input names. Input and output are plain data. */
export interface Job<Input, Output> {
  readonly name: string;
  run(input: Input, checkCancelled: CheckCancelled): Output | Promise<Output>;
}

/** `done` and `total` are bytes while transcripts are read, and sessions while they are searched. */
export type OnProgress = (done: number, total: number, phase: 'reading' | 'searching') => void;

export interface JobOptions {
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: OnProgress | undefined;
  /** The bundle that holds `job-worker.ts`. Without it, every job runs in this thread. */
  readonly workerScript?: string | undefined;
}

/** With less to read, the jobs end before a second thread could start. */
const MIN_BYTES_FOR_THREADS = 32 * 2 ** 20;
/** The longest that work runs before it yields to the event loop. The second thread may wait this long for its next job. */
const SLICE_MS = 0.5;

/** Runs the jobs of one audit or trace. */
export class JobRunner {
  #sliceStart = performance.now();
  #pool: Pool | undefined;
  /** How many pieces of work are keeping the second thread. */
  #keepers = 0;

  constructor(private readonly options: JobOptions = {}) {}

  get signal(): AbortSignal | undefined {
    return this.options.signal;
  }

  readonly checkCancelled: CheckCancelled = () => {
    this.options.signal?.throwIfAborted();
    if (performance.now() - this.#sliceStart < SLICE_MS) return undefined;
    return setImmediate().then(() => void (this.#sliceStart = performance.now()));
  };

  readonly onProgress: OnProgress = (...progress) => this.options.onProgress?.(...progress);

  /** Calls `work` for each item, and gives it a way to run the job. `bytes` is how much all of them read. */
  async forEach<Item, Input, Output>(
    job: Job<Input, Output>,
    items: readonly Item[],
    bytes: number,
    work: (item: Item, run: (input: Input) => Promise<Output>) => Promise<void>,
  ): Promise<void> {
    const { signal, workerScript } = this.options;
    const isWorthAThread = items.length > 1 && bytes > MIN_BYTES_FOR_THREADS && availableParallelism() > 1;
    const runHere = async (input: Input): Promise<Output> => {
      await this.checkCancelled();
      return job.run(input, this.checkCancelled);
    };
    // If the worker thread fails or cannot start, the job runs in this thread.
    const runInPool =
      isWorthAThread &&
      workerScript &&
      (async (input: Input) => {
        const pool = await this.#poolOf(workerScript);
        return (await pool.exec(job.name, [input]).catch(() => runHere(input))) as Output;
      });
    // A generator closes when a loop over it throws, so that one failure stops both threads.
    const waiting = (function* () {
      yield* items;
    })();
    const workThrough = async (run: typeof runHere): Promise<void> => {
      for (const item of waiting) {
        signal?.throwIfAborted();
        await work(item, run);
      }
    };
    // The pool gets one job at a time, since it never starts one that was waiting when its thread died.
    const outcomes = await this.keepingThread(() =>
      Promise.allSettled((runInPool ? [runInPool, runHere] : [runHere]).map(workThrough)),
    );
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  /** A second thread is slow at first, so all the jobs within `work` share one. */
  async keepingThread<T>(work: () => Promise<T>): Promise<T> {
    const stop = (): void => {
      void this.#pool?.terminate(true);
      this.#pool = undefined;
    };
    this.#keepers++;
    this.signal?.addEventListener('abort', stop);
    try {
      return await work();
    } finally {
      this.signal?.removeEventListener('abort', stop);
      if (--this.#keepers === 0) stop();
    }
  }

  async #poolOf(workerScript: string): Promise<Pool> {
    const { pool } = await import('workerpool');
    return (this.#pool ??= pool(workerScript, {
      maxWorkers: 1,
      workerType: 'thread',
      workerThreadOpts: { argv: ['--job-worker'], resourceLimits: { maxYoungGenerationSizeMb: 12 } },
    }));
  }
}

/** The build puts core.js next to the other bundles. */
export function jobWorkerScript(): string {
  return join(__dirname, 'core.js');
}
