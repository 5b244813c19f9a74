// Looks up what memory mentions in one repository.
import { existsSync } from 'node:fs';
import { join, posix, win32 } from 'node:path';
import type { Workspace } from '../../agents/agent';
import { groupBy } from '../../language/groups';
import { isAbsolute, type Mention } from '../../language/mentions';
import type { CodeFacts, Removal } from '../../rules/code-facts';
import type { Cache } from '../../transcripts/cache';
import type { Cancellation } from '../../transcripts/jobs';
import { localPath } from '../../transcripts/path-spellings';
import { repositoryOf } from '../../transcripts/repository';
import { digestOf } from '../../transcripts/stamp';
import { git } from '../git';
import { GitHistory } from './git-history';
import { isData, sourcePatternsFor } from './source-files';
import { WorkTree } from './work-tree';

export interface Repository {
  readonly root: string;
  /** The workspaces in it. A note's paths may start from one of these. */
  readonly folders: readonly string[];
}

interface LookUp {
  readonly cache: Cache;
  readonly jobs: Cancellation;
}

/** What the history said of each name when `head` was the latest commit. Null is "never removed". */
interface KnownRemovals {
  readonly head: string;
  readonly names: ReadonlyMap<string, Removal | null>;
}

/** Undefined if git cannot read the repository. The same object is returned while nothing has changed. */
export async function codeFactsOf(
  repository: Repository,
  mentions: readonly Mention[],
  { cache, jobs }: LookUp,
): Promise<CodeFacts | undefined> {
  const { root } = repository;
  const [tree, { bytes }] = await Promise.all([
    WorkTree.at(root, jobs),
    git(root, ['rev-list', '-1', 'HEAD', '--'], { signal: jobs.signal }),
  ]);
  if (!tree) return undefined;
  const head = bytes.toString().trim();
  const named = (kind: Mention['kind']): Set<string> =>
    new Set(mentions.flatMap((one) => (one.kind === kind ? one.name : [])));
  const asked = mentions.map(({ kind, name }) => `${kind} ${name}`);
  const revision = digestOf(
    [head, tree.revision, ...repository.folders, ...new Set(asked.sort())].join('\n'),
  );
  const known = cache.get('code-facts', root) as CodeFacts | undefined;
  if (known?.revision === revision) return known;

  const { present, values } = await tree.search(named('name'), named('value'), jobs.checkCancelled);
  const missingNames = [...named('name')].filter((name) => !present.has(name));
  const missingPaths: string[] = [];
  for (const name of named('path')) {
    const path = inRepository(name, root);
    if (path === undefined) continue;
    if (isOnDisk(path, repository)) present.add(name);
    else missingPaths.push(name);
  }
  const history = await GitHistory.at(root, jobs, head || undefined);
  const [names, paths] = await Promise.all([
    removedNames(missingNames, history, sourcePatternsFor(tree.all), { root, head, cache, jobs }),
    removedPaths(missingPaths, history, tree, { head, cache, jobs }),
  ]);
  for (const name of missingPaths)
    if (!paths.has(name) && tree.paths.endingWith(inRepository(name, root) ?? '').length > 0)
      present.add(name);
  const checked = [...names].map(([name, removal]): [string, Removal] => {
    const { path, renamedTo = '' } = removal;
    return [name, tree.read(path).includes(renamedTo) ? removal : { ...removal, renamedTo: undefined }];
  });
  // A repository with no commit has no history to miss.
  const isComplete = history.isComplete || head === '';
  const facts: CodeFacts = {
    root,
    revision: isComplete ? revision : digestOf(JSON.stringify([revision, checked, [...paths]])),
    isComplete,
    present,
    removed: new Map([...checked, ...paths]),
    values,
    versions: tree.versionsOf(named('version')),
    lastLines: new Map(
      [...named('length')].flatMap((name) => {
        const last = tree.lastLineOf(inRepository(name, root) ?? '');
        return last ? [[name, last] as const] : [];
      }),
    ),
  };
  if (isComplete) cache.put('code-facts', root, { value: facts, sources: [root], containsText: true });
  return facts;
}

/** A mentioned path without its closing slash, and relative if it was absolute. Undefined if it is outside. */
export function inRepository(mentioned: string, root: string): string | undefined {
  const fromRoot = (): string =>
    root.startsWith('/')
      ? posix.relative(root, localPath(mentioned))
      : win32.relative(root, mentioned).replaceAll('\\', '/');
  const path = isAbsolute(mentioned) ? fromRoot() : mentioned;
  return /^(?:\.\.|\w:|\/|$)/.test(path) ? undefined : posix.normalize(path).replace(/\/$/, '');
}

function isOnDisk(path: string, { root, folders }: Repository): boolean {
  return [root, ...folders].some((folder) => existsSync(join(folder, path)));
}

/** Reading every patch is slow, so a name that was looked up before is sought only in the commits since. */
async function removedNames(
  missing: readonly string[],
  history: GitHistory,
  sources: readonly string[],
  { root, head, cache, jobs }: LookUp & { root: string; head: string },
): Promise<Map<string, Removal>> {
  const saved = cache.get('code-removals', root) as KnownRemovals | undefined;
  const known =
    saved?.head === head || history.commits.some(({ id }) => id === saved?.head) ? saved : undefined;
  const old = missing.filter((name) => known?.names.has(name));
  const fresh = missing.filter((name) => !known?.names.has(name));
  const since = known && known.head !== head ? await GitHistory.at(root, jobs, head, known.head) : undefined;
  const found = new Map([
    ...((await since?.removalsOfNames(old, sources)) ?? []),
    ...(await history.removalsOfNames(fresh, sources)),
  ]);
  const names = new Map(missing.map((name) => [name, found.get(name) ?? known?.names.get(name) ?? null]));
  history.isComplete &&= since?.isComplete ?? true;
  if (history.isComplete)
    cache.put('code-removals', root, { value: { head, names }, sources: [root], containsText: true });
  return new Map([...names].flatMap(([name, removal]) => (removal ? [[name, removal]] : [])));
}

async function removedPaths(
  missing: readonly string[],
  history: GitHistory,
  tree: WorkTree,
  { head, cache, jobs: { checkCancelled, signal } }: LookUp & { head: string },
): Promise<Map<string, Removal>> {
  const { root } = tree;
  const pathOf = (name: string): string => inRepository(name, root) ?? '';
  // A bare file name may mean any file with that name. A path with a folder may have moved, so it is always looked up.
  const wanted = missing.filter(
    (name) => pathOf(name).includes('/') || tree.paths.endingWith(pathOf(name)).length === 0,
  );
  // Most changes to the work tree only edit files, which moves no path.
  const key = digestOf(JSON.stringify([head, wanted, tree.all, tree.files]));
  const known = cache.get('code-paths', root) as { key: string; removals: Map<string, Removal> } | undefined;
  const removals =
    known?.key === key
      ? known.removals
      : await history.removalsOfPaths([...new Set(wanted.map(pathOf))], (path) =>
          existsSync(join(root, path)),
        );
  if (known?.key !== key && history.isComplete)
    cache.put('code-paths', root, { value: { key, removals }, sources: [root], containsText: true });
  if (removals.size === 0) return removals;
  // A path that git now ignores, such as build output, was only taken out of git and is still in use.
  const input = [...removals.values()].map(({ path }) => `./${path}\0./${path}/\0`).join('');
  const { bytes } = await git(root, ['check-ignore', '--no-index', '-z', '--stdin'], { input, signal });
  await checkCancelled();
  const ignored = new Set(
    bytes
      .toString()
      .split('\0')
      .map((path) => path.replace(/^\.\/|\/$/g, '')),
  );
  return new Map(
    wanted.flatMap((name) => {
      const removal = removals.get(pathOf(name));
      if (!removal || ignored.has(removal.path)) return [];
      // A program also reads data files from elsewhere, so a test's copy of one says nothing.
      if (removal.path !== pathOf(name) && isData(name)) return [];
      const alike = tree.paths.endingWith(pathOf(name));
      const hasMoved = removal.path === pathOf(name) && alike.includes(removal.renamedTo ?? '');
      return alike.length === 0 || hasMoved ? [[name, removal] as const] : [];
    }),
  );
}

/** The repositories in which git may run: none unless every workspace is trusted. */
export function repositoriesOf(workspaces: readonly Workspace[]): Repository[] {
  const folders = workspaces.every(({ trusted }) => trusted) ? workspaces.map(({ path }) => path) : [];
  return [
    ...groupBy(
      folders.filter((path) => existsSync(path)),
      (path) => repositoryOf(path).checkout,
    ),
  ]
    .filter(([root]) => existsSync(join(root, '.git')))
    .map(([root, inside]) => ({ root, folders: inside }));
}
