// Shares the sifting of a long history with a second thread. Both ends are here.
// That thread works from the last session backwards, and nobody waits for it, so its failure only costs time.
import { Worker } from 'node:worker_threads';
import { Sieve } from '../../language/sieve';
import type { TranscriptFile } from './records';
import { mayHold } from './sifting';

export interface Sifting {
  readonly text: string;
  /** The transcripts of each session. */
  readonly sessions: readonly (readonly TranscriptFile[])[];
  /** One for each session, in shared memory. */
  readonly answers: Int8Array;
}

const OPEN = 0;
const NO = 1;
const MAYBE = 2;

export function siftingOf(text: string, sessions: Sifting['sessions']): Sifting {
  return { text, sessions, answers: new Int8Array(new SharedArrayBuffer(sessions.length)) };
}

/** Whether each session may hold the text, in order. `helper` is the script that runs `siftBackwards`. */
export function* siftForwards(sifting: Sifting, helper?: string): Generator<boolean, void> {
  const sieve = new Sieve(sifting.text);
  const thread = helper
    ? new Worker(helper, { workerData: sifting }).on('error', () => undefined)
    : undefined;
  try {
    for (const at of sifting.sessions.keys())
      yield (Atomics.load(sifting.answers, at) || sift(sifting, at, sieve)) === MAYBE;
  } finally {
    void thread?.terminate();
  }
}

/** Ends where it meets the other thread. */
export function siftBackwards(sifting: Sifting): void {
  const sieve = new Sieve(sifting.text);
  for (let at = sifting.sessions.length - 1; at >= 0 && Atomics.load(sifting.answers, at) === OPEN; at--)
    sift(sifting, at, sieve);
}

function sift({ sessions, answers }: Sifting, at: number, sieve: Sieve): number {
  return Atomics.store(answers, at, sessions[at]?.some((file) => mayHold(file, sieve)) ? MAYBE : NO);
}
