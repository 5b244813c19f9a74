import { readFileSync, unlinkSync, writeFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';

/** What Windows answers while another program, such as a virus scanner, has the file open. WSL passes it on as EACCES. */
const BUSY_CODES = ['EPERM', 'EBUSY', 'EACCES'];
/** About 1.5 seconds in all. A longer wait outlasts slower scanners, but delays the error for a file that is really protected. */
const PAUSES_MS = [10, 20, 50, 100, 200, 400, 700];

export function readIfPresent(path: string): Buffer | null {
  try {
    return readFileSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return null;
    throw error;
  }
}

/** Replaces a file in one step. `lastCheck` runs just before that step, and throws to cancel it. */
export function writeAtomically(
  path: string,
  data: Buffer | string,
  mode?: number,
  lastCheck?: () => void,
): void {
  retryWhileBusy(() =>
    writeFileAtomic.sync(path, '', {
      mode,
      fsync: false,
      // The library's own write ignores a short count, so on a full disk it would put half a file in place.
      tmpfileCreated: (temporary) => {
        writeFileSync(temporary, data, { flush: true });
        lastCheck?.();
      },
    }),
  );
}

/** `lastCheck` runs just before the file is removed, and throws to cancel it. */
export function removeFile(path: string, lastCheck?: () => void): void {
  retryWhileBusy(() => {
    lastCheck?.();
    unlinkSync(path);
  });
}

/** The whole step is repeated, with its last check, because the file may change during a pause. */
function retryWhileBusy(step: () => void): void {
  for (const pause of PAUSES_MS) {
    try {
      step();
      return;
    } catch (error) {
      const { code = '', syscall } = error as NodeJS.ErrnoException;
      if (!BUSY_CODES.includes(code) || (syscall !== 'rename' && syscall !== 'unlink')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  step();
}
