import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Store } from '../../audit/report';
import type { LockTarget } from '../../protection/locking';
import type { LiveAudit } from '../live-audit';
import { warn } from '../notices';
import { brokenLockOf, isBrokenLock, lockTargetOf } from '../subject';

const ANNOUNCED_KEY = 'announcedBrokenLocks';

interface BrokenLock {
  readonly lock: LockTarget;
  readonly message: string;
}

/**
 * The client's background jobs can break a lock without asking, and while no window is open. Each break gets one
 * notification, which a reload does not repeat.
 */
export function registerBrokenLockNotice(audit: LiveAudit, memento: vscode.Memento): vscode.Disposable {
  let announced = memento.get<readonly string[]>(ANNOUNCED_KEY, []);
  return audit.onDidChange(() => {
    if (!audit.snapshot || audit.problem) return;
    const { report, layouts } = audit.snapshot;
    const broken = report.stores.flatMap(brokenLocksIn);
    // An unsaved edit has not broken a lock yet.
    const unsaved = audit.unsavedDocuments();
    const isBeingEdited = ({ store, file }: LockTarget): boolean =>
      [file, layouts[store]?.index?.file ?? file].some((name) => unsaved.has(join(store, name)));
    const fresh = broken.filter((one) => !announced.includes(keyOf(one)) && !isBeingEdited(one.lock));
    const now = [...broken.map(keyOf).filter((key) => announced.includes(key)), ...fresh.map(keyOf)];
    if (fresh.length === 0 && now.length === announced.length) return;
    announced = now;
    void memento.update(ANNOUNCED_KEY, now);
    announce(fresh);
  });
}

function announce(broken: readonly BrokenLock[]): void {
  const [first] = broken;
  if (!first) return;
  const run =
    (command: string, ...args: unknown[]) =>
    async (): Promise<unknown> =>
      vscode.commands.executeCommand(command, ...args);
  const show = { [vscode.l10n.t('Show')]: run('memblame.entries.focus') };
  if (broken.length > 1) {
    const names = broken.map(({ lock }) => lock.section ?? lock.file).join(', ');
    warn(vscode.l10n.t('{0} locks are broken: {1}.', broken.length, names), show);
  } else
    warn(first.message, {
      [vscode.l10n.t('Restore')]: run('memblame.restoreLocked', { lock: first.lock }),
      ...show,
    });
}

function brokenLocksIn(store: Store): BrokenLock[] {
  const onEntries = store.entries
    .filter(({ locked }) => locked)
    .map((entry) => ({
      lock: lockTargetOf({ store, entry }),
      finding: entry.statements.flatMap(({ findings }) => findings).find(isBrokenLock),
    }));
  const loose = store.findings.map((finding) => ({ lock: brokenLockOf(store, finding), finding }));
  return [...onEntries, ...loose].flatMap(({ lock, finding }) =>
    lock && finding ? { lock, message: finding.message } : [],
  );
}

function keyOf({ lock }: BrokenLock): string {
  return JSON.stringify([lock.store, lock.file, lock.section]);
}
