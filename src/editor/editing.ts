import { join } from 'node:path';
import * as vscode from 'vscode';
import { describeLocked, describeOutcome } from '../edits/outcome';
import type { Plan } from '../edits/plan';
import { Refusal } from '../history/refusal';
import type { Translatable } from '../language/translatable';
import type { OfferedStatement } from '../proposals/descendants';
import type { Target } from '../proposals/targets';
import type { Applier } from './applier';
import { registerEditCommand } from './double-click';
import type { LiveAudit } from './live-audit';
import { registerCommand, warn } from './notices';
import { openLine } from './open-line';
import { describeRemoved } from './removed-text';
import { chosenTargets, type Pointer, type CommandArgs } from './selection';
import { isDeletable, lineOf, subjectOf } from './subject';
import type { WorkerClient } from './worker/protocol';

interface Dependencies {
  readonly audit: LiveAudit;
  readonly worker: WorkerClient;
  readonly applier: Applier;
  /** The rows selected in the tree. */
  readonly selectedRows: () => readonly Pointer[];
}

/** What was deleted, and its copies or the statements derived from it. */
interface DescendantOffer {
  readonly subjects: readonly Translatable[];
  readonly grown: readonly OfferedStatement[];
}

/** Registers the Delete, Keep and Undo commands. */
export function registerEditing({ audit, worker, applier, selectedRows }: Dependencies): vscode.Disposable {
  /** _Select All_ also takes rows that cannot be deleted: the index, instruction files and locked entries. */
  function removeRows(targets: readonly Target[]): Promise<void> {
    const subjects = targets.map((target) => subjectOf(audit.snapshot?.report.stores ?? [], target));
    const free = targets.filter((_, at) => !subjects[at] || isDeletable(subjects[at]));
    const locked = subjects.flatMap((it) =>
      it?.entry.locked ? { store: it.store.path, file: it.entry.file, line: lineOf(it) } : [],
    );
    // If no row can be deleted, try anyway, so that the refusal explains why.
    return free.length > 0 ? remove(free, describeLocked(locked)) : remove(targets);
  }

  async function remove(targets: readonly Target[], remarks: readonly string[] = []): Promise<void> {
    const retry = { title: vscode.l10n.t('Save and Delete'), run: () => remove(targets, remarks) };
    const shown = targets.map(({ store, file }) => ({ path: join(store, file) }));
    if (applier.blockedByUnsavedEdits(shown, retry)) return;
    const plan = await worker.call('editing.planDeletion', targets);
    if (applier.blockedByUnsavedEdits(plan.files, retry)) return;
    const grown = await worker.call('editing.descendants', targets);
    await apply(plan, grown.length > 0 ? { subjects: plan.subjects, grown } : undefined, remarks);
  }

  /** Deletes the offered statements. The first deletion remains even if this one fails, and one undo reverses both. */
  async function removeDescendants(id: string, offer: DescendantOffer): Promise<void> {
    const retry = { title: vscode.l10n.t('Save and Delete'), run: () => removeDescendants(id, offer) };
    if (!(await worker.call('editing.peekUndo', { id })))
      throw new Refusal(vscode.l10n.t('That delete was undone, so nothing more was deleted.'));
    const { plan, locked } = await worker.call(
      'editing.planDescendantDeletion',
      offer.grown,
      id,
      offer.subjects,
    );
    if (!plan) warn(describeLocked(locked).join(' '));
    else if (!applier.blockedByUnsavedEdits(plan.files, retry))
      await apply(plan, undefined, describeLocked(locked));
  }

  function apply(plan: Plan, offer?: DescendantOffer, remarks: readonly string[] = []): Promise<void> {
    const {
      leftovers: [copy],
      elsewhere = [],
      subjects,
    } = plan;
    const [headline = '', ...rest] = describeOutcome(plan, offer?.grown);
    return applier.apply(plan, [headline, ...describeRemoved(plan), ...rest, ...remarks], (id) => ({
      ...(offer && { [vscode.l10n.t('Delete What Grew From It')]: () => removeDescendants(id, offer) }),
      ...(elsewhere.length > 0 && {
        [vscode.l10n.t('Delete Everywhere')]: () => removeDescendants(id, { subjects, grown: elsewhere }),
      }),
      ...(copy && { [vscode.l10n.t('Show Copy')]: () => openLine(join(copy.store, copy.file), copy.line) }),
    }));
  }

  async function keep(args: CommandArgs, keeping: boolean): Promise<void> {
    await apply(await worker.call('editing.planKeeping', chosenTargets(audit, args), keeping));
  }

  return vscode.Disposable.from(
    registerEditCommand('delete', (...at: CommandArgs) =>
      removeRows(chosenTargets(audit, at.length > 0 ? at : [undefined, selectedRows()])),
    ),
    registerEditCommand('deleteStatement', (...at: CommandArgs) => remove(chosenTargets(audit, at))),
    registerEditCommand('deleteEntry', (...at: CommandArgs) => remove(chosenTargets(audit, at, true))),
    registerEditCommand('keep', (...at: CommandArgs) => keep(at, true)),
    registerEditCommand('stopKeeping', (...at: CommandArgs) => keep(at, false)),
    registerCommand('undo', () => applier.undo()),
  );
}
