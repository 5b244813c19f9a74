import { lockEvents } from '../history/state-lock';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Makes Ctrl-C end the command at once, except during a change, which finishes first.
 * The lock library listens for signals from the moment it loads, and a listener has to wait for the whole synchronous audit.
 * So its listeners stay only while there is a lock for them to remove.
 */
export function stopOnInterrupt(): void {
  const listeners = SIGNALS.flatMap((signal) =>
    process.listeners(signal).map((listener) => ({ signal, listener })),
  );
  const add = (): void => listeners.forEach(({ signal, listener }) => process.on(signal, listener));
  const remove = (): void => listeners.forEach(({ signal, listener }) => process.off(signal, listener));
  remove();
  lockEvents.on('locking', add).on('released', remove);
}

/** Turns Ctrl-C into an abort while `work` runs, for work that must end a program that it started. */
export async function whileInterruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  for (const signal of SIGNALS) process.on(signal, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of SIGNALS) process.off(signal, abort);
  }
}
