import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { agentAt, layoutAt } from '../../agents/registry';
import { repositoryOf } from '../../transcripts/repository';
import { sameContent } from '../../memory/content';
import { git } from '../git';

/** If git takes longer, the change needs review like any other. */
const GIT_TIMEOUT_MS = 2000;

/**
 * Whether a file matches git's HEAD. A missing file matches only if some commit once contained it.
 * Call this only in a trusted workspace.
 */
export async function matchesGitHead(folder: string, file: string, text: string | null): Promise<boolean> {
  // Such a commit shows only that the agent's job has ended.
  if (agentAt(folder)?.commitsMemory) return false;
  if (!existsSync(join(repositoryOf(folder).checkout, '.git'))) return false;
  const outputOf = async (...command: Parameters<typeof git>[1]): Promise<string | null> => {
    const { bytes, isComplete } = await git(folder, command, { timeout: GIT_TIMEOUT_MS });
    return isComplete ? bytes.toString() : null;
  };
  if (text !== null)
    return sameContent(await outputOf('cat-file', 'blob', `HEAD:./${file}`), text, layoutAt(folder));
  const path = `:(literal)${file}`;
  return (
    (await outputOf('ls-tree', 'HEAD', '--', path)) === '' &&
    Boolean(await outputOf('rev-list', '-1', '--all', '--reflog', '--', path))
  );
}
