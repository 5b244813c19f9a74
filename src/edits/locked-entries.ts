import { t } from '@vscode/l10n';
import { layoutAt } from '../agents/registry';
import { changesIndexLines } from '../history/locked-index-lines';
import { isIntact, currentTextOf, locksOn, nameOf, readLocks } from '../history/locks';
import { Refusal } from '../history/refusal';
import { sameContent } from '../memory/content';
import { isIndexFile } from '../memory/layout';
import { bytesOf, type Plan } from './plan';

/**
 * A plan may bring a locked entry or its index line back to the locked text, but may not change it otherwise.
 * Locks older than `since` are ignored. For use inside `readState` or `changeState`.
 */
export function refuseIfLocked({ files }: Pick<Plan, 'files'>, stateDir: string, since = ''): void {
  const locks = files.length > 0 ? readLocks(stateDir).filter(({ time }) => time >= since) : [];
  for (const { store, file, before, text } of files) {
    const layout = layoutAt(store);
    const was = bytesOf(before)?.toString() ?? null;
    for (const lock of locksOn(store, locks)) {
      const changesIt =
        lock.file === file
          ? !isIntact(lock, text) && !sameContent(currentTextOf(lock, was), currentTextOf(lock, text), layout)
          : isIndexFile(file, layout) && changesIndexLines(lock, was, text);
      if (changesIt)
        throw new Refusal(t('Nothing was changed: {0} is locked. Unlock it first.', nameOf(lock)));
    }
  }
}
