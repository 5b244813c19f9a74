import { createRequire } from 'node:module';
import { getPriority, setPriority } from 'node:os';
import { parentPort } from 'node:worker_threads';
import type { Jobs } from './editor/worker/jobs';
import { listMemory } from './editor/worker/listing';
import { answerCalls } from './editor/worker/protocol';
import { adoptLocale } from './editor/worker/thread-locale';
import type * as Core from './worker-core';

/** On a busy core the editor then gets three turns for each of ours. */
const NICER_BY = 5;
const NICEST = 19;

let jobs: Jobs | undefined;

function startCore(): Jobs {
  giveWay();
  return (createRequire(__filename)('./worker-core.js') as typeof Core).startJobs();
}

function giveWay(): void {
  // Only Linux gives each thread a priority. Elsewhere this would slow every extension.
  if (process.platform !== 'linux') return;
  try {
    setPriority(Math.min(getPriority() + NICER_BY, NICEST));
  } catch {
    // A sandbox may forbid it.
  }
}

adoptLocale();
if (parentPort) {
  answerCalls(parentPort, (group) =>
    group === 'listing' ? { list: listMemory } : (jobs ??= startCore())[group],
  );
}
