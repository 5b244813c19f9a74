// A bundle of its own, so that the worker can list the memory files before it has loaded the core.
import { getPriority, setPriority } from 'node:os';
import { Jobs } from './editor/worker/jobs';
import { adoptLocale } from './editor/worker/thread-locale';
import { defaultStateDir } from './history/state-folder';

/** On a busy core the editor then gets three turns for each of ours. */
const NICER_BY = 5;
const NICEST = 19;

adoptLocale();

export function startJobs(): Jobs {
  giveWay();
  return new Jobs(defaultStateDir());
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
