import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import type { Descendant } from '../audit/spread';
import { describeOutcome, describeUndo } from '../edits/outcome';
import type { FileChange, Plan } from '../edits/plan';
import { Refusal } from '../history/refusal';
import { descendantTarget } from '../proposals/descendants';
import type { Target } from '../proposals/targets';
import type { LiveAudit } from './live-audit';
import { inform, registerCommand, warn } from './notices';
import { openLine } from './open-line';
import { chosenTargets, type Pointer, type Pointing } from './selection';
import type { WorkerClient } from './worker/protocol';

interface Dependencies {
  readonly audit: LiveAudit;
  readonly worker: WorkerClient;
  /** The rows selected in the tree. */
  readonly selectedRows: () => readonly Pointer[];
}

/** What was deleted, and what grew from it and is still there. */
interface Offer {
  readonly targets: readonly Target[];
  readonly grown: readonly Descendant[];
}

/** Delete, keep and undo: the only commands that change anything. */
export function registerEditing({ audit, worker, selectedRows }: Dependencies): vscode.Disposable {
  async function remove(targets: readonly Target[]): Promise<void> {
    const retry = (): Promise<void> => remove(targets);
    const shown = targets.map(({ store, file }) => ({ path: join(store, file) }));
    if (refusedAsUnsaved(shown, 'Delete', retry)) return;
    const plan = await worker.call('planDeletion', targets);
    if (refusedAsUnsaved(plan.files, 'Delete', retry)) return;
    const grown = await worker.call('descendants', targets);
    await apply(plan, grown.length > 0 ? { targets, grown } : undefined);
  }

  /** Takes the delete back and does it again with more, so that one undo reverses all of it. */
  async function removeGrown(id: string, offer: Offer): Promise<void> {
    const retry = (): Promise<void> => removeGrown(id, offer);
    const more = offer.grown.map(descendantTarget);
    const choice = { id, stores: audit.snapshot?.folders ?? [] };
    // Whatever can refuse must do so while the first delete still stands.
    const [plan, first] = [await worker.call('planDeletion', more), await worker.call('peekUndo', choice)];
    if (!first) throw new Refusal('That delete was undone, so nothing more was deleted.');
    if (refusedAsUnsaved([...plan.files, ...first.files], 'Delete', retry)) return;
    await worker.call('undo', choice);
    await audit.refresh();
    await apply(await worker.call('planDeletion', [...offer.targets, ...more]));
  }

  async function apply(plan: Plan, offer?: Offer): Promise<void> {
    const { id } = await worker.call('apply', plan);
    await showResult(plan.files);
    const [copy] = plan.leftovers;
    inform(describeOutcome(plan, offer?.grown).join(' '), {
      Undo: () => undo(id),
      ...(offer && { 'Delete What Grew From It': () => removeGrown(id, offer) }),
      ...(copy && { 'Show Copy': () => openLine(join(copy.store, copy.file), copy.line) }),
    });
  }

  async function undo(id?: string): Promise<void> {
    const stores = audit.snapshot?.folders ?? [];
    const next = await worker.call('peekUndo', { id, stores });
    if (!next) {
      inform(id ? 'That was already undone.' : 'There is nothing to undo in this workspace.');
      return;
    }
    if (refusedAsUnsaved(next.files, 'Undo', () => undo(next.id))) return;
    const done = await worker.call('undo', { id: next.id, stores });
    await showResult(done.files);
    inform(describeUndo(done).join(' '));
  }

  /** Changing a file under unsaved edits would make the person choose which of the two to lose. */
  function refusedAsUnsaved(
    files: readonly { readonly path: string }[],
    verb: 'Delete' | 'Undo',
    retry: () => Promise<void>,
  ): boolean {
    const unsaved = audit.unsavedDocuments();
    const documents = [...new Set(files.flatMap(({ path }) => unsaved.get(path) ?? []))];
    if (documents.length === 0) return false;
    const names = documents.map(({ fileName }) => basename(fileName)).join(', ');
    warn(`${names} ${documents.length > 1 ? 'have' : 'has'} unsaved edits, so nothing was changed.`, {
      [`Save and ${verb}`]: async () => {
        for (const document of documents.filter(({ isDirty }) => isDirty)) {
          if (!(await document.save())) throw new Refusal(`${names} was not saved, so nothing was changed.`);
        }
        // The save must be seen apart from what follows, to be known as the person's own.
        await audit.refresh();
        await retry();
      },
    });
    return true;
  }

  /** The tab of a deleted file would bring the file back at the next save. */
  async function showResult(files: readonly FileChange[]): Promise<void> {
    const gone = new Set(files.filter(({ after }) => after === null).map(({ path }) => path));
    const tabs = vscode.window.tabGroups.all
      .flatMap((group) => group.tabs)
      .filter(({ input, isDirty }) => {
        const uri = input instanceof vscode.TabInputText ? input.uri : undefined;
        const shown = input instanceof vscode.TabInputTextDiff ? input.modified : uri;
        return !isDirty && shown && gone.has(audit.snapshot?.fileAt(shown)?.path ?? '');
      });
    await Promise.all([vscode.window.tabGroups.close(tabs, true), audit.refresh()]);
  }

  async function keep(pointing: Pointing, keeping: boolean): Promise<void> {
    await apply(await worker.call('planKeeping', chosenTargets(audit, pointing), keeping));
  }

  return vscode.Disposable.from(
    registerCommand('delete', (...at: Pointing) =>
      remove(chosenTargets(audit, at.length > 0 ? at : [undefined, selectedRows()])),
    ),
    registerCommand('deleteStatement', (...at: Pointing) => remove(chosenTargets(audit, at))),
    registerCommand('deleteEntry', (...at: Pointing) => remove(chosenTargets(audit, at, true))),
    registerCommand('keep', (...at: Pointing) => keep(at, true)),
    registerCommand('stopKeeping', (...at: Pointing) => keep(at, false)),
    registerCommand('undo', () => undo()),
  );
}
