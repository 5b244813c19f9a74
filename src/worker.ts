import { createRequire } from 'node:module';
import { parentPort } from 'node:worker_threads';
import type { Jobs } from './editor/worker/jobs';
import { listMemory } from './editor/worker/listing';
import { answerCalls } from './editor/worker/protocol';
import { adoptLocale } from './editor/worker/thread-locale';
import type * as Core from './worker-core';

let jobs: Jobs | undefined;

function coreJobs(): Jobs {
  return (jobs ??= (createRequire(__filename)('./worker-core.js') as typeof Core).startJobs());
}

adoptLocale();
if (parentPort)
  answerCalls(parentPort, (group) => (group === 'listing' ? { list: listMemory } : coreJobs()[group]));
