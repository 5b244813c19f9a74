import { homedir } from 'node:os';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { locate } from '../../agents/claude-code/locate';
import type { Scope } from '../../audit/request';

export interface ListedFile {
  readonly path: string;
  readonly file: string;
  /** The label of its store. */
  readonly store: string;
}

/** The memory files by name. None is opened, so this is quick however much they hold. */
export function listMemory(scope: Scope): ListedFile[] {
  return locate({ ...scope, home: homedir(), env: process.env })
    .stores.filter(({ globs }) => !globs)
    .flatMap(({ path: cwd, label }) =>
      fastGlob
        .sync('**/*.md', {
          cwd,
          followSymbolicLinks: false,
          caseSensitiveMatch: false,
          suppressErrors: true,
        })
        .sort()
        .map((file) => ({ path: join(cwd, file), file, store: label })),
    );
}
