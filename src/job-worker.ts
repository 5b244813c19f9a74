// A thread of the pool that reads and searches long histories.
import { worker } from 'workerpool';
import { AGENTS } from './agents/registry';
import { searchJob } from './audit/searcher';
import { traceJob } from './audit/text-trace';
import type { Job } from './transcript/jobs';

const jobs: Job<never, unknown>[] = [searchJob, traceJob, ...AGENTS.flatMap((agent) => agent.jobs)];

// The pool cancels a job by ending its thread.
worker(Object.fromEntries(jobs.map((job) => [job.name, (input: never) => job.run(input, () => undefined)])));
