import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { changedLinesOf, type ChangedLines } from '../edits/changed-lines';
import { describeConflicts, type Conflict } from '../edits/conflicts';
import type { ConflictSide } from '../edits/merge';
import { describeRestoration, describeUndo } from '../edits/outcome';
import type { FileChange, Plan } from '../edits/plan';
import { Refusal } from '../history/refusal';
import type { LiveAudit } from './live-audit';
import { inform, warn, type Actions } from './notices';
import { describeChangedLines, sidesOfChangedLines, sidesOfConflicts } from './review/changed-lines';
import type { Diffs } from './review/diffs';
import type { WorkerClient } from './worker/protocol';

/** The command to run again after the user saves their edits. */
export interface Retry {
  /** The button, as in `Save and Delete`. */
  readonly title: string;
  readonly run: () => Promise<unknown>;
}

/** Applies and undoes the plans of every command that changes memory. */
export class Applier {
  constructor(
    private readonly audit: LiveAudit,
    private readonly worker: WorkerClient,
    private readonly diffs: Diffs,
  ) {}

  /** Applies a plan and shows the outcome with an Undo button. `more` adds buttons, given the change's id. */
  async apply(plan: Plan, outcome: readonly string[], more?: (id: string) => Actions): Promise<void> {
    const { id } = await this.worker.call('editing.apply', plan);
    await this.#showResult(plan.files);
    inform(outcome.join(' '), { [vscode.l10n.t('Undo')]: () => this.undo(id), ...more?.(id) });
  }

  /** Applies a plan that restores text. Returns false if unsaved edits blocked it. */
  async restore(plan: Plan, retry: Retry, caveats: readonly string[] = []): Promise<boolean> {
    if (this.blockedByUnsavedEdits(plan.files, retry)) return false;
    const lines = changedLinesOf(plan.files);
    await this.apply(
      plan,
      [
        ...caveats,
        ...describeRestoration(plan),
        ...describeChangedLines(lines, this.audit.snapshot?.layouts),
      ],
      () => this.#showLinesAction(lines),
    );
    return true;
  }

  /** Shows both sides of each conflict, and calls `proceed` once the user has chosen one. */
  async askAboutConflicts(
    conflicts: readonly Conflict[],
    proceed: (side: ConflictSide) => Promise<unknown>,
  ): Promise<void> {
    const title = vscode.l10n.t('Conflict: earlier lines ↔ later edits');
    const close = await this.diffs.showLines(title, sidesOfConflicts(conflicts));
    const choosing = (side: ConflictSide) => async (): Promise<void> => {
      await close();
      await proceed(side);
    };
    warn(
      `${describeConflicts(conflicts)} ${vscode.l10n.t('Keep those edits, or bring back the earlier lines?')}`,
      {
        [vscode.l10n.t('Keep Edits')]: choosing('current'),
        [vscode.l10n.t('Discard Edits')]: choosing('earlier'),
      },
    );
  }

  async undo(id?: string, answer?: { side: ConflictSide; conflicts: readonly Conflict[] }): Promise<void> {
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
    const retry = { title: vscode.l10n.t('Save and Undo'), run: () => this.undo(next.id, answer) };
    if (this.blockedByUnsavedEdits(next.files, retry)) return;
    const { conflicts } = next;
    // The user's answer applies only to the conflicts that they were shown.
    const side = isDeepStrictEqual(answer?.conflicts, conflicts) ? answer?.side : undefined;
    if (conflicts.length > 0 && !side) {
      await this.askAboutConflicts(conflicts, (chosen) => this.undo(next.id, { side: chosen, conflicts }));
      return;
    }
    const done = await this.worker.call('editing.undo', { id: next.id, stores, side });
    await this.#showResult(done.files);
    const lines = changedLinesOf(done.files);
    inform(
      [...describeUndo(done), ...describeChangedLines(lines, this.audit.snapshot?.layouts)].join(' '),
      this.#showLinesAction(lines),
    );
  }

  /** Warns and returns true if a file has unsaved edits. Changing it would force the user to lose one version. */
  blockedByUnsavedEdits(files: readonly { readonly path: string }[], retry: Retry): boolean {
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
        // Audit now, so that the history records the save as the user's own, separately from the next change.
        await this.audit.refresh();
        await retry.run();
      },
    });
    return true;
  }

  #showLinesAction(lines: ChangedLines): Actions {
    if (lines.removedLines.length + lines.restoredLines.length === 0) return {};
    const title = vscode.l10n.t('Removed ↔ restored');
    return { [vscode.l10n.t('Show Lines')]: () => this.diffs.showLines(title, sidesOfChangedLines(lines)) };
  }

  /** Refreshes, and closes the tabs of deleted files, because saving such a tab would recreate the file. */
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
