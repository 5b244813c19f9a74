import { EditingJobs } from './editing-jobs';
import { HealthJobs } from './health-jobs';
import { OpinionJobs } from './opinion-jobs';
import { ProtectionJobs } from './protection-jobs';
import { ReadingJobs } from './reading-jobs';
import { ReviewJobs } from './review-jobs';
import { RewriteJobs } from './rewrite-jobs';
import { WindowState } from './window-state';

/**
 * Every job that the editor asks of the core, in groups. Jobs run in the worker thread, and take and return
 * plain data.
 */
export class Jobs {
  readonly reading: ReadingJobs;
  readonly editing: EditingJobs;
  readonly review: ReviewJobs;
  readonly rewrites: RewriteJobs;
  readonly protection: ProtectionJobs;
  readonly health: HealthJobs;
  readonly opinions: OpinionJobs;

  constructor(stateDir: string) {
    const window = new WindowState(stateDir);
    this.reading = new ReadingJobs(window);
    this.editing = new EditingJobs(window);
    this.review = new ReviewJobs(window);
    this.rewrites = new RewriteJobs(window);
    this.health = new HealthJobs(window);
    this.opinions = new OpinionJobs(window);
    this.protection = new ProtectionJobs(window);
  }
}
