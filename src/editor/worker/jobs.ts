import { EditingJobs } from './editing-jobs';
import { HealthJobs } from './health-jobs';
import { Inspection } from './inspection';
import { ProtectionJobs } from './protection-jobs';
import { ReadingJobs } from './reading-jobs';
import { ReviewJobs } from './review-jobs';
import { RewriteJobs } from './rewrite-jobs';

/** All that the editor asks of the core, in groups. They run in the worker thread, and trade in plain data. */
export class Jobs {
  readonly reading: ReadingJobs;
  readonly editing: EditingJobs;
  readonly review: ReviewJobs;
  readonly rewrites: RewriteJobs;
  readonly protection: ProtectionJobs;
  readonly health: HealthJobs;

  constructor(stateDir: string) {
    const inspection = new Inspection(stateDir);
    this.reading = new ReadingJobs(inspection);
    this.editing = new EditingJobs(inspection);
    this.review = new ReviewJobs(inspection);
    this.rewrites = new RewriteJobs(inspection);
    this.health = new HealthJobs(inspection);
    this.protection = new ProtectionJobs(inspection);
  }
}
