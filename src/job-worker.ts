// A thread of the pool that reads and searches long histories.
import { worker } from 'workerpool';
import { AGENTS } from './agents/registry';
import { nearestJob } from './audit/follow/nearest-passages';
import { traceJob } from './audit/follow/text-trace';
import { promptsJob } from './audit/search/earlier-prompts';
import { searchJob } from './audit/search/searcher';
import { usesJob } from './audit/usage/session-uses';
import type { Job } from './transcripts/jobs';

const jobs: Job<never, unknown>[] = [
  searchJob,
  promptsJob,
  traceJob,
  usesJob,
  nearestJob,
  ...AGENTS.flatMap((agent) => agent.jobs),
];

// The pool cancels a job by ending its thread.
worker(Object.fromEntries(jobs.map((job) => [job.name, (input: never) => job.run(input, () => undefined)])));
