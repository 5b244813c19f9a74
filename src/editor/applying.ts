import { basename } from 'node:path';
import * as vscode from 'vscode';
import { describeRestoration, describeUndo } from '../edits/outcome';
import type { FileChange, Plan } from '../edits/plan';
import { Refusal } from '../history/refusal';
import type { LiveAudit } from './live-audit';
import { inform, warn, type Actions } from './notices';
import type { WorkerClient } from './worker/protocol';

/** How to carry on once unsaved edits are saved. */
export interface Retry {
  /** The button, as in `Save and Delete`. */
  readonly title: string;
  readonly run: () => Promise<unknown>;
}

/** Carries out plans for every command that changes memory, and undoes them. */
export class Applier {
  constructor(
    private readonly audit: LiveAudit,
    private readonly worker: WorkerClient,
  ) {}

  /** Tells the outcome with an Undo button, and any others, which are given the change's id. */
  async apply(plan: Plan, outcome: readonly string[], more?: (id: string) => Actions): Promise<void> {
    const { id } = await this.worker.call('editing.apply', plan);
    await this.#showResult(plan.files);
    inform(outcome.join(' '), { [vscode.l10n.t('Undo')]: () => this.undo(id), ...more?.(id) });
  }

  /** For a plan that brings text back. False if unsaved edits stood in its way. */
  async restore(plan: Plan, retry: Retry): Promise<boolean> {
    if (this.refusedAsUnsaved(plan.files, retry)) return false;
    await this.apply(plan, describeRestoration(plan));
    return true;
  }

  async undo(id?: string): Promise<void> {
    const stores = this.audit.snapshot?.folders ?? [];
    const next = await this.worker.call('editing.peekUndo', { id, stores });
    if (!next) {
      inform(
        id
          ? vscode.l10n.t('That was already undone.')
          : vscode.l10n.t('There is nothing to undo in this workspace.'),
      );
      return;
    }
    const retry = { title: vscode.l10n.t('Save and Undo'), run: () => this.undo(next.id) };
    if (this.refusedAsUnsaved(next.files, retry)) return;
    const done = await this.worker.call('editing.undo', { id: next.id, stores });
    await this.#showResult(done.files);
    inform(describeUndo(done).join(' '));
  }

  /** Changing a file under unsaved edits would make the person choose which of the two to lose. */
  refusedAsUnsaved(files: readonly { readonly path: string }[], retry: Retry): boolean {
    const unsaved = this.audit.unsavedDocuments();
    const documents = [...new Set(files.flatMap(({ path }) => unsaved.get(path) ?? []))];
    if (documents.length === 0) return false;
    const names = documents.map(({ fileName }) => basename(fileName)).join(', ');
    const message =
      documents.length > 1
        ? vscode.l10n.t('{0} have unsaved edits, so nothing was changed.', names)
        : vscode.l10n.t('{0} has unsaved edits, so nothing was changed.', names);
    warn(message, {
      [retry.title]: async () => {
        for (const document of documents.filter(({ isDirty }) => isDirty)) {
          if (await document.save()) continue;
          const name = basename(document.fileName);
          throw new Refusal(vscode.l10n.t('{0} was not saved, so nothing was changed.', name));
        }
        // The save must be seen apart from what follows, to be known as the person's own.
        await this.audit.refresh();
        await retry.run();
      },
    });
    return true;
  }

  /** The tab of a deleted file would bring the file back at the next save. */
  async #showResult(files: readonly FileChange[]): Promise<void> {
    const gone = new Set(files.filter(({ after }) => after === null).map(({ path }) => path));
    const tabs = vscode.window.tabGroups.all
      .flatMap((group) => group.tabs)
      .filter(({ input, isDirty }) => {
        const uri = input instanceof vscode.TabInputText ? input.uri : undefined;
        const shown = input instanceof vscode.TabInputTextDiff ? input.modified : uri;
        return !isDirty && shown && gone.has(this.audit.snapshot?.fileAt(shown)?.path ?? '');
      });
    await Promise.all([vscode.window.tabGroups.close(tabs, true), this.audit.refresh()]);
  }
}
