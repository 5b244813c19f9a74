import { BroadcastChannel } from 'node:worker_threads';
import { t } from '@vscode/l10n';
import type { Rewrite } from '../../audit/compare/comparison';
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
import type { Plan } from '../../edits/plan';
import { Refusal } from '../../history/refusal';
import type { Offer } from '../../proposals/rewrite/changes';
import { planTaking, withChangedFilesBlocked } from '../../proposals/rewrite/plan';
import { offerFor } from '../../proposals/rewrite/target';
import type { RuleSettings } from '../../rules/rule';
import { fetchThrough } from './fetch-relay';
import type { WindowState } from './window-state';

export type ShownOffer = Pick<Offer, 'store' | 'changes'>;

/** The core reports far more often than anyone can read. */
const PROGRESS_MS = 200;

/**
 * A job with a `channel`, which receives its progress, changes nothing. So it runs in its own thread, which is ended to
 * cancel it.
 */
export class RewriteJobs {
  /** The rewrite whose changes the user is choosing from. */
  #offer: Offer | undefined;

  constructor(private readonly window: WindowState) {}

  compare(request: AuditRequest, before: string, after: string, channel: string): Promise<Rewrite> {
    const report = progressReporter(channel);
    const onProgress = (done: number, total: number): void => report({ step: 'searching', done, total });
    return compareFolders(this.window.context, { ...request, onProgress }, before, after);
  }

  /** Opens a rewrite to take changes from, or without one closes it. */
  async offer(rewrite: Rewrite | undefined): Promise<ShownOffer | undefined> {
    const { audit, stateDir } = this.window;
    this.#offer = rewrite && (await offerFor(rewrite, audit?.locations.stores ?? [], stateDir));
    return this.currentOffer();
  }

  currentOffer(): ShownOffer | undefined {
    const offer = this.#offer && withChangedFilesBlocked(this.#offer);
    return offer && { store: offer.store, changes: offer.changes };
  }

  planTaking(ids: readonly string[]): Plan {
    if (!this.#offer) throw new Refusal(t('That review is closed. Compare again.'));
    return planTaking(this.#offer, ids);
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
