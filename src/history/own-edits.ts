import { layoutAt } from '../agents/registry';
import { matchesAny } from '../transcripts/globs';
import { SeenFolders } from './seen-folders';
import { StoreHistory, type FileObservation } from './store-history';
import type { FileEdit } from './undo-records';

/** Logs a change that Memblame has just made, so that no window reports it as someone else's. For use inside `changeState`. */
export function logOwnEdits(stateDir: string, changes: readonly FileEdit[]): void {
  const seen = new SeenFolders(stateDir).refresh();
  for (const store of new Set(changes.map((change) => change.store))) {
    seen.followMoves([store]);
    // The next audit takes a new baseline of the whole store. Recording only these files would make the others look added.
    if (seen.hasLostHistory(store)) continue;
    const history = new StoreHistory(stateDir, store).refresh();
    const observationOf = (
      change: FileEdit,
      side: 'before' | 'after',
      writer: FileObservation['writer'],
    ): FileObservation => {
      const { file, mode, [side]: base64 } = change;
      const unread = change.links?.[side] === undefined ? undefined : true;
      return { file, mode, writer, unread, bytes: base64 === null ? null : Buffer.from(base64, 'base64') };
    };
    const { quotingFiles = [] } = layoutAt(store);
    // After a kill, some of it may be on record already.
    const open = changes.filter((change) => {
      const { file, bytes, unread } = observationOf(change, 'after', 'memblame');
      // These are not memory, so they have no history.
      if (matchesAny(quotingFiles, file)) return false;
      const isLogged = history.files.has(file) && !history.isNew(file, bytes, unread);
      return change.store === store && (!isLogged || (change.before === change.after && !change.links));
    });
    history.record(
      open.map((change) => observationOf(change, 'before', seen.get(store) ? 'none' : 'baseline')),
    );
    history.record(
      open.map((change) => ({
        ...observationOf(change, 'after', 'memblame'),
        action: change.action ?? 'edit',
        undoes: change.undoes,
      })),
    );
  }
}
