// A home and a workspace for one test.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export interface Sandbox {
  readonly home: string;
  readonly temp: string;
  readonly workspace: string;
}

/** Removed after the test. One that failed keeps it, and says where: the transcripts show what changed. */
export function sandbox(files: Record<string, string> = {}, name = 'ferry'): Sandbox {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'memblame-client-')));
  const folders = { home: join(root, 'home'), temp: join(root, 'temp'), workspace: join(root, name) };
  for (const folder of Object.values(folders)) mkdirSync(folder, { recursive: true });
  for (const [file, text] of Object.entries(files)) {
    const path = join(folders.workspace, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  onTestFinished(({ task }) => {
    if (task.result?.state === 'fail') console.error(`Kept ${root}`);
    else rmSync(root, { recursive: true, force: true });
  });
  return folders;
}

export function git({ home, workspace }: Sandbox, ...args: string[]): void {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const env = { HOME: home, PATH: process.env.PATH };
  execFileSync('git', [...identity, ...args], { cwd: workspace, env, stdio: 'pipe' });
}
