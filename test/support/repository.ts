import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { put } from './session';

/** Runs git with none of this machine's config. */
export function gitIn(folder, ...args) {
  return gitAt('2025-03-04T12:00:00Z', folder, ...args);
}

function gitAt(date, folder, ...args) {
  const env = {
    PATH: process.env.PATH,
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_COMMITTER_DATE: date,
  };
  const user = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...user, '-C', folder, ...args], { env, encoding: 'utf8' }).trim();
}

/** Commits these files, where `null` deletes one. Returns the commit's id. */
export function commit(folder, subject, files, date = '2025-03-04T12:00:00Z') {
  gitIn(folder, 'init', '-q');
  for (const [file, text] of Object.entries(files)) {
    if (text === null) rmSync(join(folder, file), { recursive: true });
    else put(join(folder, file), text);
  }
  gitIn(folder, 'add', '-A');
  gitAt(date, folder, 'commit', '-qm', subject);
  return gitIn(folder, 'rev-parse', 'HEAD');
}
