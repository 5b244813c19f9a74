// A change is synchronous, so no timer can keep its lock fresh. The holder writes down its process id instead.
import { EventEmitter } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { lockSync } from 'proper-lockfile';
import { PRIVATE_FILE, textAt } from '../transcripts/disk';

/** A lock this old, with no live holder, was left by a killed process. `WAIT_MS` is longer, so that such a lock is taken over. */
const STALE_MS = 10_000;
const WAIT_MS = 15_000;
const RETRY_MS = 40;
/** Even a live holder's lock expires, since its process id may have been reused. */
const STALE_IF_ALIVE_MS = 600_000;

export const lockEvents = new EventEmitter<{ locking: []; released: [] }>();

/** Runs `work` while no other window or command can. */
export async function whileLocked<T>(stateDir: string, work: () => T): Promise<T> {
  lockEvents.emit('locking');
  try {
    return await holdingLock(stateDir, work);
  } finally {
    // One whole turn of the event loop delivers a Ctrl-C that came meanwhile.
    await setImmediate().then(setImmediate);
    lockEvents.emit('released');
  }
}

async function holdingLock<T>(stateDir: string, work: () => T): Promise<T> {
  const holder = join(stateDir, 'memblame.holder');
  const release = await acquire(stateDir, holder);
  try {
    try {
      writeFileSync(holder, `${process.pid} ${hostname()}`, { mode: PRIVATE_FILE });
    } catch {
      // On a full disk, `forget` must still be able to make room.
    }
    return work();
  } finally {
    rmSync(holder, { force: true });
    release();
  }
}

async function acquire(stateDir: string, holder: string): Promise<() => void> {
  const deadline = Date.now() + WAIT_MS;
  for (;;) {
    try {
      // Taken and released in one step each. Ctrl-C between two steps would leave the lock behind.
      return lockSync(stateDir, {
        lockfilePath: join(stateDir, 'memblame.lock'),
        stale: isAlive(holder) ? STALE_IF_ALIVE_MS : STALE_MS,
        // This happens after a laptop sleeps. The default throws from a timer, which would end the process.
        onCompromised: () => undefined,
      });
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(RETRY_MS);
    }
  }
}

/** A process on another machine cannot be checked, and counts as dead. */
function isAlive(holder: string): boolean {
  const [, pid, host] = /^([1-9]\d*) (.*)$/.exec(textAt(holder) ?? '') ?? [];
  try {
    return host === hostname() && process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}
