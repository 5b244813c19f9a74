import { join } from 'node:path';
import { isStrings, readJson, readState, writeJson } from './state-folder';

const KEPT_FILE = 'kept.json';

/** About 600 KB. Beyond it the oldest choice is forgotten, and its warning comes back. */
export const MAX_KEPT = 20_000;

/** The ids of the statements that the user chose to keep, oldest first. */
export function keptIds(stateDir: string): Promise<string[]> {
  return readState(stateDir, () => readKept(stateDir));
}

/** For use inside `readState` or `changeState`. */
export function readKept(stateDir: string): string[] {
  return readJson(join(stateDir, KEPT_FILE), isStrings) ?? [];
}

/** For use inside `changeState`. */
export function changeKept(stateDir: string, keep: readonly string[], unkeep: readonly string[]): void {
  if (keep.length + unkeep.length === 0) return;
  const ids = new Set([...readKept(stateDir), ...keep]);
  for (const id of unkeep) ids.delete(id);
  writeJson(join(stateDir, KEPT_FILE), [...ids].slice(-MAX_KEPT));
}
