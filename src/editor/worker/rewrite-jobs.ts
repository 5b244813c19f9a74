import { BroadcastChannel } from 'node:worker_threads';
import type { Comparison } from '../../audit/compare/comparison';
import {
  listDreams,
  reviewDream,
  type ApiAccess,
  type Dream,
  type DreamProgress,
  type DreamReview,
} from '../../audit/compare/dreams';
import { compareFolders } from '../../audit/compare/folders';
import type { AuditRequest } from '../../audit/request';
import type { RuleSettings } from '../../rules/rule';
import { fetchThrough } from './fetch-relay';
import type { WindowState } from './window-state';

/** The core reports far more often than anyone can read. */
const PROGRESS_MS = 200;

/**
 * These jobs change nothing, so each runs in its own thread, which is ended to cancel it. `channel` receives
 * their progress.
 */
export class RewriteJobs {
  constructor(private readonly window: WindowState) {}

  compare(request: AuditRequest, before: string, after: string, channel: string): Promise<Comparison> {
    const report = progressReporter(channel);
    const onProgress = (done: number, total: number): void => report({ step: 'searching', done, total });
    return compareFolders(this.window.context, { ...request, onProgress }, before, after);
  }

  listDreams(access: ApiAccess, relay: string): Promise<Dream[]> {
    return listDreams({ ...access, fetch: fetchThrough(relay) });
  }

  reviewDream(
    access: ApiAccess,
    id: string,
    settings: RuleSettings,
    channel: string,
    relay: string,
  ): Promise<DreamReview> {
    return reviewDream({ ...access, fetch: fetchThrough(relay) }, id, settings, progressReporter(channel));
  }
}

function progressReporter(name: string): (progress: DreamProgress) => void {
  const channel = new BroadcastChannel(name);
  let last = { step: '', time: 0 };
  return (progress) => {
    if (progress.step === last.step && Date.now() - last.time < PROGRESS_MS) return;
    last = { step: progress.step, time: Date.now() };
    channel.postMessage(progress);
  };
}
