import { randomUUID } from 'node:crypto';
import { BroadcastChannel } from 'node:worker_threads';
import * as vscode from 'vscode';
import type { DreamProgress } from '../audit/compare/dreams';
import { label } from './plain-text';
import type { WorkerClient } from './worker/protocol';
import { progressText } from './rewrites/wording';

/** Runs long jobs, each in a thread of its own so that audits go on meanwhile. */
export class LongJobs implements vscode.Disposable {
  readonly #running = new Set<WorkerClient>();

  constructor(private readonly startWorker: () => WorkerClient) {}

  /** Runs a job with a progress notification. Resolves to undefined if the user cancels it. */
  async run<T>(
    title: string,
    job: (worker: WorkerClient, channel: string) => Promise<T>,
  ): Promise<T | undefined> {
    const channel = new BroadcastChannel(randomUUID());
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: label(title),
      cancellable: true,
    };
    try {
      return await this.runInBackground((worker) =>
        vscode.window.withProgress(options, (progress, token) => {
          channel.onmessage = ({ data }) => progress.report({ message: progressText(data as DreamProgress) });
          const cancelled = new Promise<undefined>((resolve) =>
            token.onCancellationRequested(() => resolve(undefined)),
          );
          return Promise.race([job(worker, channel.name), cancelled]);
        }),
      );
    } finally {
      channel.close();
    }
  }

  /** Runs a job that the user did not ask for, without showing progress. */
  async runInBackground<T>(job: (worker: WorkerClient) => PromiseLike<T>): Promise<T> {
    const worker = this.startWorker();
    this.#running.add(worker);
    try {
      return await job(worker);
    } finally {
      worker.dispose();
      this.#running.delete(worker);
    }
  }

  dispose(): void {
    for (const worker of this.#running) worker.dispose();
  }
}
