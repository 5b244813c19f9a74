import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import fastGlob from 'fast-glob';
import { realPath, textAt } from './disk';
import { localPath } from './path-spellings';

export interface Repository {
  /** The main checkout, which all worktrees share. */
  readonly root: string;
  /** The top of the checkout that holds the workspace. */
  readonly checkout: string;
  readonly worktrees: readonly string[];
}

/** Reads git's files and never runs git: an untrusted workspace's config can make git run programs. */
export function repositoryOf(folder: string): Repository {
  let checkout = folder;
  while (!existsSync(join(checkout, '.git'))) {
    if (dirname(checkout) === checkout) return { root: folder, checkout: folder, worktrees: [] };
    checkout = dirname(checkout);
  }
  const gitDir = gitDirOf(checkout);
  // A submodule points to a git folder too, but only a worktree's has `commondir`.
  const common = textAt(join(gitDir, 'commondir'))?.trim();
  const shared = common === undefined ? gitDir : realPath(resolve(gitDir, localPath(common)));
  const root = common === undefined ? checkout : basename(shared) === '.git' ? dirname(shared) : shared;
  const links = fastGlob
    .sync('worktrees/*/gitdir', { cwd: shared, absolute: true, suppressErrors: true })
    .map((file) => ({
      entry: dirname(file),
      worktree: dirname(resolve(dirname(file), localPath(textAt(file)?.trim() ?? ''))),
    }));
  // A downloaded folder can point at any other project, but cannot make that project point back.
  const worktrees = links
    .filter(({ entry, worktree }) => realPath(gitDirOf(worktree)) === realPath(entry))
    .map(({ worktree }) => worktree);
  const belongs =
    common === undefined
      ? realPath(gitDir) === join(checkout, '.git')
      : worktrees.some((worktree) => realPath(worktree) === checkout);
  return belongs ? { root, checkout, worktrees } : { root: checkout, checkout, worktrees: [] };
}

function gitDirOf(checkout: string): string {
  const pointer = /^gitdir:(.+)/.exec(textAt(join(checkout, '.git')) ?? '')?.[1]?.trim();
  return resolve(checkout, localPath(pointer ?? '.git'));
}
