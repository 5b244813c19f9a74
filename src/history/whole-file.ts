import { readFileSync, writeFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';

export function readIfPresent(path: string): Buffer | null {
  try {
    return readFileSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return null;
    throw error;
  }
}

/** Replaces a file in one step. `lastCheck` runs just before that step, and throws to call it off. */
export function writeWhole(path: string, data: Buffer | string, mode?: number, lastCheck?: () => void): void {
  writeFileAtomic.sync(path, '', {
    mode,
    fsync: false,
    // The library's own write ignores a short count, so on a full disk it would put half a file in place.
    tmpfileCreated: (temporary) => {
      writeFileSync(temporary, data, { flush: true });
      lastCheck?.();
    },
  });
}
