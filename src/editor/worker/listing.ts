import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { layoutAt, locate, thisMachine } from '../../agents/registry';
import type { Scope } from '../../audit/request';
import { translate } from '../../language/translatable';
import { memoryPatternsOf } from '../../memory/layout';

export interface ListedFile {
  readonly path: string;
  readonly file: string;
  /** The label of its store. */
  readonly store: string;
}

/** For each store that only one of several workspace folders loads, the path of that folder. */
export function storeOwners(scope: Scope): Record<string, string> {
  if (scope.workspaces.length < 2) return {};
  const loaded = scope.workspaces.flatMap((workspace) =>
    locate({ ...scope, workspaces: [workspace], ...thisMachine() }).stores.map(
      ({ path }) => [path, workspace.path] as const,
    ),
  );
  return Object.fromEntries(
    loaded.filter(([path]) => loaded.filter(([other]) => other === path).length === 1),
  );
}

/** Lists the memory files without opening them, so it is quick however large they are. */
export function listMemory(scope: Scope): ListedFile[] {
  return locate({ ...scope, ...thisMachine() })
    .stores.filter(({ globs }) => !globs)
    .flatMap(({ path: cwd, label }) =>
      fastGlob
        .sync(memoryPatternsOf(layoutAt(cwd)), {
          cwd,
          followSymbolicLinks: false,
          caseSensitiveMatch: false,
          suppressErrors: true,
        })
        .sort()
        .map((file) => ({ path: join(cwd, file), file, store: translate(label) })),
    );
}
