import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import fastGlob from 'fast-glob';
import { realPath, textAt } from '../../transcript/disk';

export interface Repository {
  /** The folder that the client names memory after. */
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
  const pointer = /^gitdir:(.+)/.exec(textAt(join(checkout, '.git')) ?? '')?.[1]?.trim();
  const gitDir = resolve(checkout, pointer ?? '.git');
  // A submodule points to a git folder too, but only a worktree's has `commondir`.
  const common = textAt(join(gitDir, 'commondir'))?.trim();
  const shared = common === undefined ? gitDir : realPath(resolve(gitDir, common));
  const root = common === undefined ? checkout : basename(shared) === '.git' ? dirname(shared) : shared;
  const worktrees = fastGlob
    .sync('worktrees/*/gitdir', { cwd: shared, absolute: true, suppressErrors: true })
    .map((file) => dirname(resolve(dirname(file), textAt(file)?.trim() ?? '')));
  return { root, checkout, worktrees };
}
