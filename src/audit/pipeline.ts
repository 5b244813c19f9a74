// An audit, from start to end. Each step is a function in the file that it is imported from.
import type { Locations } from '../agents/agent';
import { locate } from '../agents/registry';
import { recover } from '../edits/transaction';
import { JobRunner, type CheckCancelled } from '../transcripts/jobs';
import type { Transcripts } from '../transcripts/sessions';
import { NO_REVIEW, type Review } from './changes/review';
import type { AuditContext } from './context';
import { cachedJudgement } from './judgement-cache';
import { judgeStores, reportOf } from './judging';
import { withLocks } from './lock-marks';
import { readStores, type Memory } from './memory-reading';
import type { Report } from './report';
import type { AuditRequest } from './request';
import { searchTranscripts, type SearchOptions, type Tracing } from './search/search-transcripts';
import { StateAccess } from './state-access';
import { datesOf } from './usage/ages';

export interface Audit {
  readonly report: Report;
  readonly locations: Locations;
  readonly memory: Memory;
  readonly transcripts: Transcripts;
  /** What changed since the user last reviewed it. It is worked out on request, as it reads each changed file's history. */
  readonly review: () => Promise<Review>;
  /** The passages that were found for each statement. Only the sessions that keep their candidates are read again. */
  readonly search: (keepsCandidates?: SearchOptions['keepsCandidates']) => Promise<Tracing>;
  /** For further work on this audit, which the request's signal cancels too. */
  readonly checkCancelled: CheckCancelled;
  /** Does what `defersProofs` put off. Resolves to true if another audit would now have other findings. */
  readonly gatherProofs: (signal?: AbortSignal) => Promise<boolean>;
  /** Why the state folder could not be read or written. The audit goes on without that part. */
  readonly stateProblem: string | null;
}

/** Rejects once `request.signal` is aborted. What was read by then stays in the cache, for the next audit. */
export async function audit(request: AuditRequest, context: AuditContext): Promise<Audit> {
  const { settings, mayRecord = true } = request;
  const jobs = new JobRunner(request);

  // 1. Find the stores and read their files, after finishing any edit that a crash interrupted.
  const locations = locate({ ...context.machine, ...request, watch: settings.watch });
  const state = new StateAccess(context.state, locations, request.signal);
  await state.attempt(({ stateDir }) => recover(stateDir));
  const memory = readStores(locations, request.unsaved);

  // 2. Save each new version of a file in the history, before the slow steps give it time to change again.
  if (mayRecord) await state.attempt((saved) => saved.recordVersions(memory));

  // 3. Read which calls wrote to memory, and note which of them explains each new version.
  const cache = context.cacheFor(locations, settings);
  const transcripts = await context.readTranscripts(memory, cache, jobs);
  if (mayRecord) await state.attempt((saved) => saved.findWriters(memory, { ...request, transcripts, jobs }));

  // 4. Read what the state folder remembers: Keep marks, locks, earlier versions, evidence and second opinions.
  if (mayRecord) await state.attempt((saved) => saved.maskEvidence(memory));
  const remembered = await state.attempt((saved) => saved.read(memory, settings));

  // Steps 5 to 7 are skipped if nothing has changed since the last audit.
  let searching: Promise<Tracing> | undefined;
  const search: Audit['search'] = (keepsCandidates) => {
    const options = { cache, jobs, replay: context.replay, keepsCandidates, credentials: memory.credentials };
    const start = (): Promise<Tracing> => searchTranscripts(memory.stores, transcripts, options);
    return keepsCandidates ? start() : (searching ??= start());
  };
  const judgement = await cachedJudgement({ memory, transcripts, remembered, settings }, cache, async () => {
    // 5. Search the sessions that wrote memory for the source of each statement.
    const tracing = await search();

    // 6. Decide each source, and apply the rules.
    const judged = judgeStores(memory, tracing, remembered, settings);

    // 7. Save the evidence, which must outlive the transcripts.
    if (remembered && mayRecord) await state.attempt((saved) => saved.saveEvidence(memory));
    return { ...judged, mayCache: judged.mayCache && mayRecord && state.problem === null };
  });

  const judged = withLocks(
    reportOf(memory, judgement, remembered),
    memory,
    remembered?.locks ?? [],
    settings,
  );

  // 8. Check what is still true, against the code, the date, newer notes and the user's later messages.
  const audited = {
    report: judged,
    memory,
    transcripts,
    settings,
    cache,
    answers: remembered?.answers ?? [],
    dates: () => datesOf({ report: judged, memory, transcripts, stateProblem: state.problem }, context.state),
  };
  if (!request.defersProofs) await context.outdated.gather(audited, jobs);
  const report = context.outdated.mark(audited);
  const gatherProofs = (signal?: AbortSignal): Promise<boolean> =>
    context.outdated.update(audited, new JobRunner({ signal }));

  const review = async (): Promise<Review> => remembered?.review(report, search) ?? NO_REVIEW;
  return {
    report,
    locations,
    memory,
    transcripts,
    review,
    search,
    checkCancelled: jobs.checkCancelled,
    gatherProofs,
    stateProblem: state.problem,
  };
}
