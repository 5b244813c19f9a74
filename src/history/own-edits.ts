import { SeenFolders } from './seen-folders';
import { StoreHistory, type Sight } from './store-history';
import type { RecordedFile } from './undo-records';

/** Logs a change that Memblame has just made, so that no window takes it for a stranger's. For use inside `changeState`. */
export function logOwnEdits(stateDir: string, changes: readonly RecordedFile[]): void {
  const seen = new SeenFolders(stateDir).refresh();
  for (const store of new Set(changes.map((change) => change.store))) {
    const sights = (side: 'before' | 'after', writer: Sight['writer']): Sight[] =>
      changes
        .filter((change) => change.store === store)
        .map(({ file, mode, [side]: base64 }) => {
          return { file, mode, writer, bytes: base64 === null ? null : Buffer.from(base64, 'base64') };
        });
    const history = new StoreHistory(stateDir, store);
    history.record(sights('before', seen.get(store) ? 'none' : 'baseline'));
    history.record(sights('after', 'memblame'));
  }
}
