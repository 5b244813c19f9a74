import { join } from 'node:path';
import * as vscode from 'vscode';
import { Refusal } from '../../history/refusal';
import type { LockResult, LockTarget } from '../../protection/locking';
import type { Applier } from '../applier';
import { currentScope, type LiveAudit } from '../live-audit';
import { inform, registerCommand, warn } from '../notices';
import { chosenRows, underCursor, type CommandArgs } from '../selection';
import { lockTargetOf } from '../subject';
import type { WorkerClient } from '../worker/protocol';

interface Dependencies {
  readonly audit: LiveAudit;
  readonly worker: WorkerClient;
  readonly applier: Applier;
}

export function registerLocks({ audit, worker, applier }: Dependencies): vscode.Disposable {
  function chosen(at: CommandArgs): LockTarget {
    const subject = underCursor(audit, true);
    const lock = chosenRows(at, { lock: subject && lockTargetOf(subject) })[0]?.lock;
    if (!lock) throw new Refusal(vscode.l10n.t('Put the cursor in an entry first.'));
    return lock;
  }

  async function showOutcome({ outcome, problems }: LockResult): Promise<void> {
    await audit.refresh();
    (problems.length > 0 ? warn : inform)([...outcome, ...problems].join(' '));
  }

  /** A lock records the text on disk, so unsaved edits must be saved first. Saving them later would break the lock. */
  async function lock(target: LockTarget): Promise<void> {
    const retry = { title: vscode.l10n.t('Save and Lock'), run: () => lock(target) };
    if (applier.blockedByUnsavedEdits([{ path: join(target.store, target.file) }], retry)) return;
    await showOutcome(await worker.call('protection.lock', target, currentScope()));
  }

  async function restore(target: LockTarget): Promise<void> {
    const retry = { title: vscode.l10n.t('Save and Restore'), run: () => restore(target) };
    const { plan, outcome } = await worker.call('protection.restoreLock', target);
    if (outcome.length > 0) inform(outcome.join(' '));
    await (plan ? applier.restore(plan, retry) : audit.refresh());
  }

  return vscode.Disposable.from(
    registerCommand('lock', (...at: CommandArgs) => lock(chosen(at))),
    registerCommand('unlock', async (...at: CommandArgs) =>
      showOutcome(await worker.call('protection.unlock', chosen(at))),
    ),
    registerCommand('restoreLocked', (...at: CommandArgs) => restore(chosen(at))),
  );
}
