import { t } from '@vscode/l10n';
import { isIntact, lockedPart, locksOn, nameOf, readLocks } from '../history/locks';
import { Refusal } from '../history/refusal';
import { sameContent } from '../memory/content';
import { bytesOf, type Plan } from './plan';

/**
 * A plan may bring a locked entry back to its pinned text, and change it in no other way. With `since`, older locks
 * do not count. For use inside `readState` or `changeState`.
 */
export function refuseIfLocked({ files }: Pick<Plan, 'files'>, stateDir: string, since = ''): void {
  const locks = files.length > 0 ? readLocks(stateDir).filter(({ time }) => time >= since) : [];
  for (const { store, file, before, text } of files) {
    for (const lock of locksOn(store, locks).filter((one) => one.file === file)) {
      const was = lockedPart(lock, bytesOf(before)?.toString() ?? null);
      if (isIntact(lock, text) || sameContent(was, lockedPart(lock, text))) continue;
      throw new Refusal(t('Nothing was changed: {0} is locked. Unlock it first.', nameOf(lock)));
    }
  }
}
