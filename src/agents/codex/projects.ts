// One store serves all projects, so each thread's working folder decides whether it belongs to the workspace.
import { existsSync } from 'node:fs';
import { basename, posix } from 'node:path';
import { memoized } from '../../language/memoized';
import { realPath } from '../../transcripts/disk';
import { localPath } from '../../transcripts/path-spellings';
import { expandHome } from '../../transcripts/recorded-path';
import { repositoryOf } from '../../transcripts/repository';
import type { NoteScope } from '../notes';
import { layoutAt } from './layout';

export type IsOwn = (folder: string) => boolean;

const HOME = /^(?:(?:[a-z]:|\/mnt\/[a-z])?\/(?:home|users)\/[^/]+|\/root)(?=\/|$)/;
/** The Codex app checks a project out here, under the project's own name. */
const APP_WORKTREE = /\/worktrees\/[^/]+\/([^/]+)/;

export function ownFolderTest({ workspaces, home }: NoteScope): IsOwn {
  // A store that is opened as the workspace shows the notes of every project.
  if (workspaces.some(({ path }) => layoutAt(path))) return () => true;
  const folded = (path: string): string => `${path.toLowerCase()}/`.replace(/[/\\]+/g, '/');
  // The store may have been restored under another user's name.
  const portable = (path: string): string =>
    folded(path).startsWith(folded(home))
      ? `~/${folded(path).slice(folded(home).length)}`
      : folded(path).replace(HOME, '~');
  const roots = workspaces.flatMap(({ path }) => {
    const { root, checkout, worktrees } = repositoryOf(realPath(path));
    return [path, root, checkout, ...worktrees];
  });
  const names = roots.map((root) => basename(root).toLowerCase());
  return memoized((recorded) => {
    const folder = expandHome(localPath(recorded), home);
    const own = portable(folder);
    // A thread that ran in a parent folder, such as the home, may be about any project below it.
    if (roots.map(portable).some((root) => own.startsWith(root) || root.startsWith(own))) return true;
    if (names.includes(APP_WORKTREE.exec(own)?.[1] ?? '/')) return true;
    // A folder of the same name that is gone is taken for this project before it was moved.
    return names.includes(posix.basename(own)) && !existsSync(folder);
  });
}
