// Matches a path in a transcript to a memory file. The transcript may come from a folder that has since moved.
import { posix } from 'node:path';
import { matchesAny } from '../../transcripts/globs';
import type { StoreLocation } from '../agent';
import { LAYOUT } from './layout';
import { ROOT_NAME } from './locate';

/** What the paths in one transcript are relative to. Plain data. */
export interface PathContext {
  readonly home: string;
  readonly stores: readonly Pick<StoreLocation, 'path' | 'realPath'>[];
  /** The store of the agent whose session it is. */
  readonly workspace: string;
  /** The session may have run in another folder than that. */
  readonly mayRunElsewhere: boolean;
}

const IN_ROOT = new RegExp(`/${ROOT_NAME}/([^/]+)/(.+)$`);

/** `path` is absolute, with forward slashes, and `cwd` is the folder that the session ran in. */
export function memoryFileAt(
  path: string,
  cwd: string,
  { stores, workspace, mayRunElsewhere }: PathContext,
): { store: string; file: string } | undefined {
  const isInWorkspace = nameOf(cwd) === nameOf(workspace) || (!mayRunElsewhere && !/\bsandboxes\b/.test(cwd));
  const [, name, inRoot] = IN_ROOT.exec(path) ?? [];
  const candidates = [
    { store: workspace, file: isInWorkspace ? inside(cwd, path) : undefined },
    ...stores.map(({ path: store, realPath = store }) => ({
      store,
      file: inside(store, path) ?? inside(realPath, path) ?? (name === nameOf(store) ? inRoot : undefined),
    })),
  ];
  for (const { store, file } of candidates)
    if (file && matchesAny(LAYOUT.files, file)) return { store, file };
  return undefined;
}

function inside(folder: string, path: string): string | undefined {
  const prefix = posix.join(folder.replaceAll('\\', '/'), '/');
  return path.toLowerCase().startsWith(prefix.toLowerCase()) ? path.slice(prefix.length) : undefined;
}

function nameOf(folder: string): string {
  return posix.basename(folder.replaceAll('\\', '/'));
}
