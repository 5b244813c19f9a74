import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Descendant } from '../audit/spread';
import { describeOutcome } from '../edits/outcome';
import type { Plan } from '../edits/plan';
import { Refusal } from '../history/refusal';
import { descendantTarget } from '../proposals/descendants';
import type { Target } from '../proposals/targets';
import type { Applier } from './applying';
import type { LiveAudit } from './live-audit';
import { registerCommand } from './notices';
import { openLine } from './open-line';
import { chosenTargets, type Pointer, type Pointing } from './selection';
import type { WorkerClient } from './worker/protocol';

interface Dependencies {
  readonly audit: LiveAudit;
  readonly worker: WorkerClient;
  readonly applier: Applier;
  /** The rows selected in the tree. */
  readonly selectedRows: () => readonly Pointer[];
}

/** What was deleted, and what grew from it and is still there. */
interface Offer {
  readonly targets: readonly Target[];
  readonly grown: readonly Descendant[];
}

/** Delete, keep and undo. */
export function registerEditing({ audit, worker, applier, selectedRows }: Dependencies): vscode.Disposable {
  async function remove(targets: readonly Target[]): Promise<void> {
    const retry = { title: vscode.l10n.t('Save and Delete'), run: () => remove(targets) };
    const shown = targets.map(({ store, file }) => ({ path: join(store, file) }));
    if (applier.refusedAsUnsaved(shown, retry)) return;
    const plan = await worker.call('editing.planDeletion', targets);
    if (applier.refusedAsUnsaved(plan.files, retry)) return;
    const grown = await worker.call('editing.descendants', targets);
    await apply(plan, grown.length > 0 ? { targets, grown } : undefined);
  }

  /** Takes the delete back and does it again with more, so that one undo reverses all of it. */
  async function removeGrown(id: string, offer: Offer): Promise<void> {
    const retry = { title: vscode.l10n.t('Save and Delete'), run: () => removeGrown(id, offer) };
    const more = offer.grown.map(descendantTarget);
    const choice = { id, stores: audit.snapshot?.folders ?? [] };
    // Whatever can refuse must do so while the first delete still stands.
    const [plan, first] = [
      await worker.call('editing.planDeletion', more),
      await worker.call('editing.peekUndo', choice),
    ];
    if (!first) throw new Refusal(vscode.l10n.t('That delete was undone, so nothing more was deleted.'));
    if (applier.refusedAsUnsaved([...plan.files, ...first.files], retry)) return;
    await worker.call('editing.undo', choice);
    await audit.refresh();
    await apply(await worker.call('editing.planDeletion', [...offer.targets, ...more]));
  }

  function apply(plan: Plan, offer?: Offer): Promise<void> {
    const [copy] = plan.leftovers;
    return applier.apply(plan, describeOutcome(plan, offer?.grown), (id) => ({
      ...(offer && { [vscode.l10n.t('Delete What Grew From It')]: () => removeGrown(id, offer) }),
      ...(copy && { [vscode.l10n.t('Show Copy')]: () => openLine(join(copy.store, copy.file), copy.line) }),
    }));
  }

  async function keep(pointing: Pointing, keeping: boolean): Promise<void> {
    await apply(await worker.call('editing.planKeeping', chosenTargets(audit, pointing), keeping));
  }

  return vscode.Disposable.from(
    registerCommand('delete', (...at: Pointing) =>
      remove(chosenTargets(audit, at.length > 0 ? at : [undefined, selectedRows()])),
    ),
    registerCommand('deleteStatement', (...at: Pointing) => remove(chosenTargets(audit, at))),
    registerCommand('deleteEntry', (...at: Pointing) => remove(chosenTargets(audit, at, true))),
    registerCommand('keep', (...at: Pointing) => keep(at, true)),
    registerCommand('stopKeeping', (...at: Pointing) => keep(at, false)),
    registerCommand('undo', () => applier.undo()),
  );
}
