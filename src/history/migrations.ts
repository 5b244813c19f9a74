// Upgrades a state folder that an earlier release wrote. docs/state-folder.md lists what each format changed.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { textAt } from '../transcripts/disk';
import { copyGuard, hasGuardCopy, setGuardConfigDirs } from './guard-copy';
import { CORE } from '../agents/guard-files';
import { Journal } from './journal';
import { readLocks, writeLocks } from './locks';
import { maskStoredTexts } from './mask-stored-texts';
import { eraseOwn } from './own-files';
import { Refusal } from './refusal';
import type { SeenFolder } from './seen-folders';
import { splitStoredStatements } from './split-statements';

interface Step {
  /** The format that the step leads to. */
  readonly to: number;
  /** The format file changes only after the last step, so a step must be safe to kill and to run again. */
  readonly run: (stateDir: string) => void;
}

const STEPS: readonly Step[] = [
  { to: 2, run: (stateDir) => eraseOwn(stateDir, 'cache') },
  // Before the masking, after which a quotation would no longer match the line that contains it.
  { to: 2, run: splitStoredStatements },
  { to: 2, run: maskStoredTexts },
  { to: 2, run: maskLockTitles },
  { to: 2, run: listGuardConfigDirs },
];

/** Runs under the state lock. A step must not call `readState` or `changeState`. */
export function migrate(stateDir: string, from: number): void {
  for (const { to, run } of STEPS) if (to > from) run(stateDir);
  // An older guard refuses the new format, and then lets every write through. The build puts the new one next to this code.
  if (hasGuardCopy(stateDir) && existsSync(join(__dirname, CORE.built))) copyGuard(stateDir, __dirname);
}

function maskLockTitles(stateDir: string): void {
  try {
    const locks = readLocks(stateDir);
    if (locks.some(({ section }) => section !== null)) writeLocks(stateDir, locks);
  } catch (error) {
    // A damaged file must not stop the upgrade. It is reported when it is next used.
    if (!(error instanceof Refusal)) throw error;
  }
}

/** Format 1 did not record where the guard was installed, so every folder named in the state folder is a candidate. */
function listGuardConfigDirs(stateDir: string): void {
  if (!hasGuardCopy(stateDir)) return;
  const seen = new Journal<SeenFolder>(join(stateDir, 'stores', 'seen.jsonl'));
  seen.refresh();
  const folders = seen.entries().map(([, { path }]) => path);
  setGuardConfigDirs(stateDir, [...folders, ...editedSettingsFiles(stateDir).map(dirname)]);
}

function editedSettingsFiles(stateDir: string): string[] {
  try {
    return Object.keys(JSON.parse(textAt(join(stateDir, 'settings-vacancies.json')) ?? '{}') as object);
  } catch {
    // A damaged file must not stop the upgrade. It is reported when it is next used.
    return [];
  }
}
