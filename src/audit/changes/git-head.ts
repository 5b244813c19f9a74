import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { layoutAt } from '../../agents/registry';
import { repositoryOf } from '../../transcripts/repository';
import { sameContent } from '../../memory/content';

/** If git takes longer, the change needs review like any other. */
const GIT_TIMEOUT_MS = 2000;
const MAX_OUTPUT_BYTES = 8 * 2 ** 20;

/**
 * Whether a file matches git's HEAD. A missing file matches only if some commit once contained it.
 * Call this only in a trusted workspace: a repository's config can make git run programs.
 */
export function matchesGitHead(folder: string, file: string, text: string | null): boolean {
  if (!existsSync(join(repositoryOf(folder).checkout, '.git'))) return false;
  const git = (...args: string[]): string | undefined => {
    const { status, stdout } = spawnSync('git', ['--literal-pathspecs', '-C', folder, ...args], {
      encoding: 'utf8',
      timeout: GIT_TIMEOUT_MS,
      maxBuffer: MAX_OUTPUT_BYTES,
      // A partial clone would fetch what it lacks.
      env: { ...process.env, GIT_NO_LAZY_FETCH: '1' },
      windowsHide: true,
    });
    return status === 0 ? stdout : undefined;
  };
  if (text !== null)
    return sameContent(git('cat-file', 'blob', `HEAD:./${file}`) ?? null, text, layoutAt(folder));
  return (
    git('ls-tree', 'HEAD', '--', file) === '' &&
    Boolean(git('rev-list', '-1', '--all', '--reflog', '--', file))
  );
}
