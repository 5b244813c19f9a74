import { t } from '@vscode/l10n';
import type { Workspace } from '../../agents/agent';
import { Refusal } from '../../history/refusal';
import { masked } from '../../language/secrets';
import type { Proof } from '../../rules/rule';
import { git } from '../git';
import { repositoriesOf } from './code-facts';

type CommitProof = Pick<Extract<Proof, { kind: 'commit' }>, 'repository' | 'id' | 'path'>;

const MAX_LINES = 400;

/** What a commit did: the hunks of the proof's file that hold `name`, or else the files that it changed. */
export async function commitLines(
  { repository, id, path }: CommitProof,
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
  const text =
    shown.length > 0
      ? `${path}\n${await maskedAsInFile(shown.join(''), { repository, id, path })}`
      : await outputOf('-M', '--name-status');
  if (text === '') throw new Refusal(t('Git no longer has commit {0}.', id));
  const lines = masked(text).trimEnd().split('\n');
  const first = lines.findIndex((line) => line.includes(isName ? name : path));
  const start = first < MAX_LINES ? 0 : first - MAX_LINES / 2;
  return [
    ...(start > 0 ? ['…'] : []),
    ...lines.slice(start, start + MAX_LINES),
    ...(lines.length > start + MAX_LINES ? ['…'] : []),
  ];
}

/** A hunk may hold only the middle of a key, which is recognised only in the whole file. */
async function maskedAsInFile(hunks: string, { repository, id, path }: CommitProof): Promise<string> {
  const hidden = new Map<string, string>();
  for (const version of [`${id}^`, id]) {
    const text = (await git(repository, ['cat-file', 'blob', `${version}:${path}`])).bytes.toString();
    const safe = masked(text).split('\n');
    for (const [at, line] of text.split('\n').entries())
      if (safe[at] !== line) hidden.set(line, safe[at] ?? '');
  }
  return hunks
    .split('\n')
    .map((line) => {
      // Git ends a hunk's header with some earlier line of the file.
      const header = /^@@ [^@]* @@/.exec(line)?.[0];
      return header ?? line.charAt(0) + (hidden.get(line.slice(1)) ?? line.slice(1));
    })
    .join('\n');
}
