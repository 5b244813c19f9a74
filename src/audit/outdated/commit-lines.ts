import { t } from '@vscode/l10n';
import type { Workspace } from '../../agents/agent';
import { Refusal } from '../../history/refusal';
import { masked } from '../../language/secrets';
import type { Proof } from '../../rules/rule';
import { git } from '../git';
import { repositoriesOf } from './outdated';

const MAX_LINES = 400;

/** What a commit did: the hunks of the proof's file that hold `name`, or else the files that it changed. */
export async function commitLines(
  { repository, id, path }: Extract<Proof, { kind: 'commit' }>,
  name: string | undefined,
  workspaces: readonly Workspace[],
): Promise<string[]> {
  if (!/^[\da-f]+$/.test(id) || !repositoriesOf(workspaces).some(({ root }) => root === repository))
    throw new Refusal(t('{0} is not the repository of a trusted workspace.', repository));
  const outputOf = async (...options: string[]): Promise<string> =>
    (await git(repository, ['diff-tree', '-r', '--root', '--no-commit-id', id, ...options])).bytes.toString();
  const isName = name !== undefined && path !== '' && !/[./]/.test(name);
  const hunks = (isName ? await outputOf('-p', '--', `:(literal)${path}`) : '').split(/^(?=@@ )/m).slice(1);
  const shown = hunks.filter((hunk) => hunk.includes(name ?? ''));
  const text = shown.length > 0 ? `${path}\n${shown.join('')}` : await outputOf('-M', '--name-status');
  const lines = masked(text).trimEnd().split('\n');
  if (text === '') throw new Refusal(t('Git no longer has commit {0}.', id));
  const first = lines.findIndex((line) => line.includes(isName ? name : path));
  const start = first < MAX_LINES ? 0 : first - MAX_LINES / 2;
  return [
    ...(start > 0 ? ['…'] : []),
    ...lines.slice(start, start + MAX_LINES),
    ...(lines.length > start + MAX_LINES ? ['…'] : []),
  ];
}
