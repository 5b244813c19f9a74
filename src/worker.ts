// The extension's worker thread, which runs all of the core.
import { parentPort } from 'node:worker_threads';
import { Jobs } from './editor/worker/jobs';
import { answerCalls } from './editor/worker/protocol';
import { useSharedLocale } from './transcripts/thread-locale';
import { defaultStateDir } from './history/state-folder';

useSharedLocale();
if (parentPort) answerCalls(parentPort, new Jobs(defaultStateDir()));
