import * as vscode from 'vscode';
import type { Scope } from '../audit/request';
import { causeOf } from '../history/refusal';
import type { Save } from '../review/attribution';
import { auditSettings, configDirSetting } from './settings';
import { Snapshot } from './snapshot';
import type { WorkerClient } from './worker/protocol';

/** The latest audit of this window. Every surface draws from it, and redraws when it changes. */
export class LiveAudit implements vscode.Disposable {
  readonly #worker: WorkerClient;
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;

  /** Undefined until the first audit ends, and after one that failed. */
  snapshot: Snapshot | undefined;
  /** Why there is no audit, or why it could not use the state folder. */
  problem: string | undefined;

  #saved: Save[] = [];
  #versions = new Map<vscode.TextDocument, number>();
  #running: Promise<void> = Promise.resolve();
  #queued: Promise<void> | undefined;
  #disposed = false;

  constructor(worker: WorkerClient) {
    this.#worker = worker;
  }

  /** Resolves after an audit that began after this call. Calls made meanwhile share that audit. */
  refresh(): Promise<void> {
    this.#queued ??= this.#running.then(() => {
      this.#queued = undefined;
      return (this.#running = this.#look());
    });
    return this.#queued;
  }

  /** Resolves once the snapshot's line numbers hold for this document, so that nothing jumps while typing. */
  async caughtUpWith(document: vscode.TextDocument): Promise<void> {
    const isBehind = this.#versions.get(document) !== document.version;
    if (isBehind && document.isDirty && this.snapshot?.fileAt(document.uri)) await this.refresh();
  }

  /** The person did this, so it is no news to them. */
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
    this.#disposed = true;
    this.#changed.dispose();
  }

  async #look(): Promise<void> {
    const unsaved = this.unsavedDocuments();
    const versions = new Map([...unsaved.values()].map((document) => [document, document.version]));
    try {
      const look = await this.#worker.call('reading.look', {
        ...currentScope(),
        settings: auditSettings(),
        unsaved: Object.fromEntries([...unsaved].map(([path, document]) => [path, document.getText()])),
        saved: this.#saved.splice(0),
      });
      this.snapshot = new Snapshot(look);
      this.#versions = versions;
      this.problem = look.stateProblem ?? undefined;
    } catch (error) {
      this.snapshot = undefined;
      this.problem = `Memory could not be read. ${causeOf(error)}`;
    }
    if (this.#disposed) return;
    this.#changed.fire();
    // Edits that were restored with the window are only now known to be memory.
    if ([...this.unsavedDocuments().keys()].some((path) => !unsaved.has(path))) void this.refresh();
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
