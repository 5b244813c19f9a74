// Upgrades a state folder that an earlier release wrote. docs/state-folder.md lists what each format changed.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { masked, maskedJson } from '../language/secrets';
import { isFolder } from '../transcript/disk';
import { Journal } from './journal';
import { eraseOwn } from './own-files';
import { splitStoredStatements } from './split-statements';

interface Step {
  /** The format that the step leads to. */
  readonly to: number;
  /** The format file changes only after the last step, so a step must be safe to kill and to run again. */
  readonly run: (stateDir: string) => void;
}

const STEPS: readonly Step[] = [
  { to: 2, run: (stateDir) => eraseOwn(stateDir, 'cache') },
  // Before the masking, which would hide a quotation from the part that holds it.
  { to: 2, run: splitStoredStatements },
  { to: 2, run: maskJournals },
];

/** Runs under the state lock. A step must not call `readState` or `changeState`. */
export function migrate(stateDir: string, from: number): void {
  for (const { to, run } of STEPS) if (to > from) run(stateDir);
}

/** Format 1 knew fewer kinds of secret. `contents.jsonl` stays exact, since files are restored from it. */
function maskJournals(stateDir: string): void {
  for (const folder of storeFolders(stateDir)) {
    for (const name of ['evidence.jsonl', 'versions.jsonl']) {
      new Journal(join(folder, name)).rewrite(maskedJson, masked);
    }
  }
}

function storeFolders(stateDir: string): string[] {
  const root = join(stateDir, 'stores');
  const keys = isFolder(root) ? readdirSync(root).filter((name) => /^[\da-f]{24}$/.test(name)) : [];
  return keys.map((key) => join(root, key));
}
