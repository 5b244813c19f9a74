import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { OnProgress } from '../transcripts/jobs';
import type { Scope } from '../audit/request';
import { causeOf } from '../history/refusal';
import type { Save } from '../audit/changes/attribution';
import { auditSettings, configDirSetting } from './settings';
import { Snapshot } from './snapshot';
import type { ListedFile } from './worker/listing';
import { Unpacker } from './worker/audit-delta';
import type { WorkerClient } from './worker/protocol';

export interface Progress {
  readonly phase: Parameters<OnProgress>[2];
  readonly percent: number;
}

/** The latest audit of this window. Every view draws from it, and redraws when it changes. */
export class LiveAudit implements vscode.Disposable {
  readonly #worker: WorkerClient;
  readonly #unpacker = new Unpacker();
  readonly #listeners = new Set<() => void>();
  readonly #progressed = new vscode.EventEmitter<void>();
  readonly onDidProgress = this.#progressed.event;

  /** Undefined until the first audit of these folders ends, and after one that failed. */
  snapshot: Snapshot | undefined;
  /** The file names to show until there is a snapshot. */
  listing: readonly ListedFile[] = [];
  /** The progress of the first audit, or of a later one that is slow. */
  progress: Progress | undefined;
  /** Whether the user stopped the last audit. */
  isStopped = false;
  /** Why there is no audit, or why it could not use the state folder. */
  problem: string | undefined;

  #saved: Save[] = [];
  #versions = new Map<vscode.TextDocument, number>();
  #listed = '';
  #abortController = new AbortController();
  #running: Promise<void> = Promise.resolve();
  #queued: Promise<void> | undefined;
  #gathering: Promise<void> = Promise.resolve();
  #isGatheringQueued = false;
  #gatheringAborter = new AbortController();

  constructor(worker: WorkerClient) {
    this.#worker = worker;
  }

  /** Each listener runs in its own turn of the event loop, so that together they do not block the extension host. */
  readonly onDidChange = (listener: () => void): vscode.Disposable => {
    this.#listeners.add(listener);
    return new vscode.Disposable(() => this.#listeners.delete(listener));
  };

  /** Resolves after an audit that began after this call. Calls made meanwhile share that audit. */
  refresh(): Promise<void> {
    this.isStopped = false;
    this.#queued ??= this.#running.then(() => {
      this.#queued = undefined;
      return (this.#running = this.isStopped ? Promise.resolve() : this.#runAudit());
    });
    return this.#queued;
  }

  /** Like `refresh`, but it also waits for the findings that need git and the later messages. */
  async refreshWithProofs(): Promise<void> {
    await this.refresh();
    await this.#gathering;
  }

  /** What was read so far is kept, and the next `refresh` goes on from there. */
  stop(): void {
    this.isStopped = true;
    this.#abortController.abort();
    this.#gatheringAborter.abort();
    void this.#notifyListeners();
  }

  /** Resolves once the audits that were asked for have ended. */
  settled(): Promise<void> {
    return this.#queued ?? this.#running;
  }

  /** Resolves once the snapshot's line numbers match this document, so that nothing jumps during typing. */
  async caughtUpWith(document: vscode.TextDocument): Promise<void> {
    const isBehind = this.#versions.get(document) !== document.version && !this.isStopped;
    if (isBehind && document.isDirty && this.snapshot?.fileAt(document.uri)) await this.refresh();
  }

  /** Records the user's own saves, which need no review. */
  noteSaves(saves: readonly Save[]): Promise<void> {
    this.#saved.push(...saves);
    return this.refresh();
  }

  /** The open memory files that have unsaved edits, by the path that the report gives them. */
  unsavedDocuments(): Map<string, vscode.TextDocument> {
    return new Map(
      vscode.workspace.textDocuments.flatMap((document) => {
        const file = document.isDirty ? this.snapshot?.fileAt(document.uri) : undefined;
        return file ? [[file.path, document]] : [];
      }),
    );
  }

  dispose(): void {
    this.#listeners.clear();
    this.#progressed.dispose();
  }

  async #runAudit(): Promise<void> {
    const unsaved = this.unsavedDocuments();
    const versions = new Map([...unsaved.values()].map((document) => [document, document.version]));
    const request = {
      ...currentScope(),
      settings: auditSettings(),
      unsaved: Object.fromEntries([...unsaved].map(([path, document]) => [path, document.getText()])),
      saved: this.#saved.splice(0),
      defersProofs: true,
    };
    const { signal } = (this.#abortController = new AbortController());
    const onProgress: OnProgress = (done, total, phase) => {
      this.progress = { phase, percent: Math.floor((100 * done) / Math.max(total, 1)) };
      this.#progressed.fire();
    };
    try {
      // If listing fails, the audit either reports the same problem or succeeds without the listing.
      if (this.#isNew(request)) await this.#list(request).catch(() => undefined);
      const delta = await this.#worker.supervise({ onProgress, signal }, 'reading.audit', request);
      this.snapshot = new Snapshot(await this.#unpacker.unpack(delta));
      this.#versions = versions;
      this.problem = this.snapshot.stateProblem ?? undefined;
      // The audit may have finished before a stop took effect.
      this.isStopped = false;
    } catch (error) {
      this.#saved.unshift(...request.saved);
      if (!signal.aborted) {
        this.snapshot = undefined;
        this.problem = vscode.l10n.t('Memory could not be read. {0}', causeOf(error));
      }
    }
    this.progress = undefined;
    this.#progressed.fire();
    await this.#notifyListeners();
    // The editor may have restored unsaved edits at startup. Only this audit shows that they are in memory files.
    const hasMore = [...this.unsavedDocuments().keys()].some((path) => !unsaved.has(path));
    if (hasMore && !this.isStopped) void this.refresh();
    // A half-typed name is not worth a search of the history.
    if (this.snapshot && !this.isStopped && unsaved.size === 0) this.#gatherProofs();
  }

  /** Git and the later messages are read after an audit is shown, and another follows only if they change a finding. */
  #gatherProofs(): void {
    if (this.#isGatheringQueued) return;
    this.#isGatheringQueued = true;
    this.#gathering = this.#gathering.then(async () => {
      this.#isGatheringQueued = false;
      if (this.isStopped) return;
      const { signal } = (this.#gatheringAborter = new AbortController());
      // The audit that is on screen stays right without the proofs.
      const hasChanged = await this.#worker
        .supervise({ signal, onProgress: () => undefined }, 'health.gatherProofs')
        .catch(() => false);
      if (hasChanged && !signal.aborted) await this.refresh();
    });
  }

  #isNew({ workspaces, configDir }: Scope): boolean {
    const last = this.#listed;
    this.#listed = JSON.stringify([workspaces, configDir]);
    return this.#listed !== last;
  }

  async #list({ workspaces, configDir }: Scope): Promise<void> {
    this.listing = await this.#worker.call('reading.list', { workspaces, configDir });
    [this.snapshot, this.problem] = [undefined, undefined];
    this.progress = { phase: 'reading', percent: 0 };
    await this.#notifyListeners();
    this.#progressed.fire();
  }

  async #notifyListeners(): Promise<void> {
    for (const listener of this.#listeners) {
      // As with the editor's own events, one that throws does not keep the others from running.
      await setImmediate().then(listener).catch(console.error);
    }
  }
}

export function currentScope(): Scope {
  const workspaces = workspacePaths().map((path) => ({ path, trusted: vscode.workspace.isTrusted }));
  return { workspaces, configDir: configDirSetting(), watch: auditSettings().watch };
}

export function workspacePaths(): string[] {
  const folders = vscode.workspace.workspaceFolders ?? [];
  return folders.filter(({ uri }) => uri.scheme === 'file').map(({ uri }) => uri.fsPath);
}
