import { join } from 'node:path';
import { bytesOf } from '../../edits/plan';
import { readRecord, recordIds } from '../../history/undo-records';
import type { Edit } from './change-log';

/** Learns what Memblame did from its undo records, which covers the command line and other windows too. */
export class OwnEdits {
  readonly #stateDir: string;
  #known = new Map<string, readonly Edit[]>();

  constructor(stateDir: string) {
    this.#stateDir = stateDir;
  }

  /**
   * The edits on record, and the reverse of those undone since the last call. Call it before reading
   * memory: a record is dropped only once its files are restored.
   */
  read(): Edit[] {
    const now = new Map(
      recordIds(this.#stateDir).map((id) => [id, this.#known.get(id) ?? this.#editsOf(id)]),
    );
    const undone = [...this.#known].flatMap(([id, edits]) => (now.has(id) ? [] : edits));
    this.#known = now;
    return [
      ...[...now.values()].flat(),
      ...undone.map(({ path, before, after }) => ({ path, before: after, after: before })),
    ];
  }

  #editsOf(id: string): Edit[] {
    try {
      return (readRecord(this.#stateDir, id)?.files ?? []).map(({ store, file, before, after }) => ({
        path: join(store, file),
        before: bytesOf(before)?.toString() ?? null,
        after: bytesOf(after)?.toString() ?? null,
      }));
    } catch {
      // Undo reports a damaged record. Here it only means one edit that is not recognised.
      return [];
    }
  }
}
