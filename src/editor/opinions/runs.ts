import { once } from 'node:events';
import * as vscode from 'vscode';
import type { Extent, Selection } from '../../audit/consultation';
import { Refusal } from '../../history/refusal';
import { askAll, type Outcome, type Requests } from '../../opinions/asking';
import { currentScope, type LiveAudit } from '../live-audit';
import type { LongJobs } from '../long-jobs';
import { PageWriter } from '../pages/page';
import type { Pages } from '../pages/pages';
import { label } from '../plain-text';
import { auditSettings } from '../settings';
import type { WorkerClient } from '../worker/protocol';
import type { Consent } from './consent';
import { configuredModel, pickModel, saveModel, type ChosenModel } from './models';

export interface RunDependencies {
  readonly audit: LiveAudit;
  readonly jobs: LongJobs;
  readonly pages: Pages;
  readonly consent: Consent;
}

export interface Run {
  readonly extent: Extent;
  /** Undefined if there was nothing to ask. */
  readonly outcome?: Outcome;
}

/** A page with more would be slow to open. `memblame verify --dry-run` prints them all. */
const MAX_SHOWN_REQUESTS = 30;

/** Asks for second opinions, one run at a time. */
export class Runs implements vscode.Disposable {
  #running: AbortController | undefined;

  constructor(private readonly dependencies: RunDependencies) {}

  get isBusy(): boolean {
    return this.#running !== undefined;
  }

  /** Resolves to undefined if the user backs out. `agreed` is for a run that no click started, and shows no dialog. */
  async start(selection: Selection, agreed?: ChosenModel): Promise<Run | undefined> {
    if (this.#running)
      throw new Refusal(
        vscode.l10n.t('A second opinion is already being asked for. Try again when it is done.'),
      );
    const running = (this.#running = new AbortController());
    try {
      return await this.dependencies.jobs.runInBackground((worker) =>
        this.#run(worker, running, selection, agreed),
      );
    } finally {
      this.#running = undefined;
      await this.dependencies.audit.refresh();
    }
  }

  dispose(): void {
    this.#running?.abort();
  }

  async #run(
    worker: WorkerClient,
    running: AbortController,
    selection: Selection,
    agreed: ChosenModel | undefined,
  ): Promise<Run | undefined> {
    const { audit } = this.dependencies;
    const location = agreed ? vscode.ProgressLocation.Window : vscode.ProgressLocation.Notification;
    const withProgress = <T>(
      title: string,
      work: (say: (message: string) => void) => Promise<T>,
    ): Thenable<T> =>
      vscode.window.withProgress({ location, title: label(title), cancellable: true }, (progress, token) => {
        token.onCancellationRequested(() => running.abort());
        return work((message) => progress.report({ message }));
      });

    const unsaved = Object.fromEntries(
      [...audit.unsavedDocuments()].map(([path, it]) => [path, it.getText()]),
    );
    const request = { ...currentScope(), settings: auditSettings(), unsaved };
    const cancelled = once(running.signal, 'abort').then(() => undefined);
    const extent = await withProgress(vscode.l10n.t('Gathering passages for a second opinion'), () =>
      Promise.race([worker.call('opinions.prepare', request, selection), cancelled]),
    );
    if (!extent?.requests) return extent && { extent };

    const requests: Requests = {
      count: extent.requests,
      promptAt: (index) => worker.call('opinions.promptAt', index),
      take: (index, reply) => worker.call('opinions.take', index, reply).finally(() => void audit.refresh()),
    };
    const model = agreed ?? (await this.#agreedModel(extent, requests));
    if (!model) return undefined;
    const outcome = await withProgress(vscode.l10n.t('Asking {0}', model.name), (say) =>
      askAll(requests, model.ask, running.signal, (index) =>
        say(vscode.l10n.t('request {0} of {1}', index + 1, requests.count)),
      ),
    );
    return { extent, outcome };
  }

  async #agreedModel(extent: Extent, requests: Requests): Promise<ChosenModel | undefined> {
    const configured = await configuredModel();
    const model = configured ?? (await pickModel());
    const choice = model && (await this.dependencies.consent.ask(model, extent));
    if (choice === 'show') await this.#show(requests);
    if (!model || choice !== 'send') return undefined;
    if (!configured) await saveModel(model);
    return model;
  }

  async #show(requests: Requests): Promise<void> {
    const page = new PageWriter().line([vscode.l10n.t('Nothing has been sent.'), 'faint']);
    for (let index = 0; index < Math.min(requests.count, MAX_SHOWN_REQUESTS); index++) {
      page.heading(vscode.l10n.t('Request {0} of {1}', index + 1, requests.count));
      for (const line of (await requests.promptAt(index)).split('\n')) page.line(line);
    }
    if (requests.count > MAX_SHOWN_REQUESTS)
      page.line(vscode.l10n.t('and {0} more', requests.count - MAX_SHOWN_REQUESTS));
    await this.dependencies.pages.show(vscode.l10n.t('What would be sent'), page.finish());
  }
}
