// A bundle of its own, so that the worker can list the memory files before it has loaded the core.
import { Jobs } from './editor/worker/jobs';
import { adoptLocale } from './editor/worker/thread-locale';
import { defaultStateDir } from './history/state-folder';

adoptLocale();

export function startJobs(): Jobs {
  return new Jobs(defaultStateDir());
}
