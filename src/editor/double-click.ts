import { isDeepStrictEqual } from 'node:util';
import type * as vscode from 'vscode';
import { registerCommand } from './notices';

/** The default on Windows and macOS. */
const DOUBLE_CLICK_MS = 500;

/**
 * Registers a command that changes memory, and that a double click runs only once. The second click would fail on
 * text that is gone, or hit the row that has moved up into its place.
 */
export function registerEditCommand(name: string, run: (...args: never[]) => unknown): vscode.Disposable {
  const running = new Set<readonly unknown[]>();
  let lastStart = -Infinity;
  return registerCommand(name, async (...args) => {
    const isRepeat = [...running].some((earlier) => isDeepStrictEqual(earlier, args));
    if (isRepeat || performance.now() - lastStart < DOUBLE_CLICK_MS) return;
    lastStart = performance.now();
    running.add(args);
    try {
      await run(...args);
    } finally {
      running.delete(args);
    }
  });
}
