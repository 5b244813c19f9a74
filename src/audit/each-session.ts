import type { Job, JobRunner } from '../transcripts/jobs';
import type { Session } from '../transcripts/sessions';

/** Runs a job on each session, and reports the progress of a search. The results are in the order of the sessions. */
export async function onEachSession<Input, Output>(
  job: Job<Input, Output>,
  sessions: readonly Session[],
  inputOf: (session: Session) => Input,
  jobs: JobRunner,
): Promise<Map<Session, Output>> {
  const results = new Map<Session, Output>();
  const bytes = sessions.reduce((sum, session) => sum + session.bytes, 0);
  await jobs.forEach(job, sessions, bytes, async (session, run) => {
    jobs.onProgress(results.size, sessions.length, 'searching');
    results.set(session, await run(inputOf(session)));
  });
  return new Map(sessions.map((session) => [session, results.get(session) as Output]));
}
