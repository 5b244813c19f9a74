import { parentPort } from 'node:worker_threads';
import { Jobs } from './editor/worker/jobs';
import { answerCalls } from './editor/worker/protocol';
import { defaultStateDir } from './history/state-folder';

if (parentPort) answerCalls(parentPort, new Jobs(defaultStateDir()));
