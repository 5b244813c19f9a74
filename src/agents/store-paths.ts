// The paths of stores, and which store a path in a transcript means. That path may come from another machine.
import { resolve } from 'node:path';
import { memoized } from '../language/memoized';
import { realPath } from '../transcripts/disk';
import { matchesAny } from '../transcripts/globs';
import { localPath } from '../transcripts/path-spellings';
import { expandHome } from '../transcripts/recorded-path';
import type { StoreLocation } from './agent';

/** The end of a real path, such as `.ai/memory`, is common to many projects, so one more segment must match. */
const REAL_PATH_TAIL = 3;

const lowerCaseSegmentsOf = memoized((path) => path.toLowerCase().split(/[/\\]/));

/** Each path that leads to a store, and how many of its last segments a recorded path must share. */
function routesTo(store: StoreLocation): { store: StoreLocation; path: string; tail: number }[] {
  const { path, tail, realPath, globs } = store;
  if (!realPath) return [{ store, path, tail }];
  const depth = lowerCaseSegmentsOf(realPath).filter(Boolean).length;
  return [
    { store, path, tail },
    { store, path: realPath, tail: Math.max(Math.min(globs ? tail : REAL_PATH_TAIL, depth), 1) },
  ];
}

/** The store whose path ends most like the recorded one, and the file within it. */
export function fileInStore(
  path: string,
  stores: readonly StoreLocation[],
): { store: string; file: string; isInstructions: boolean } | undefined {
  const folded = path.toLowerCase().split('/');
  let best: { store: StoreLocation; file: string; fit: number } | undefined;
  for (const { store, path: route, tail } of stores.flatMap(routesTo)) {
    const own = lowerCaseSegmentsOf(route);
    for (let end = folded.length - 1; end > 0; end--) {
      let shared = 0;
      while (shared < end && folded[end - 1 - shared] === own[own.length - 1 - shared]) shared++;
      if (shared < tail) continue;
      const file = path.split('/').slice(end).join('/');
      // A memory folder may be inside a workspace, and then wins over the workspace's instruction files.
      const fit = store.globs ? (matchesAny(store.globs, file) ? shared : 0) : shared + folded.length;
      if (fit > (best?.fit ?? 0)) best = { store, file, fit };
    }
  }
  return best && { store: best.store.path, file: best.file, isInstructions: best.store.globs !== undefined };
}

/** Whether a path or a command names one of the memory folders. */
export function mentionsStore(text: string, stores: readonly StoreLocation[]): boolean {
  const slashed = text.replaceAll('\\', '/');
  return stores
    .flatMap(routesTo)
    .some(
      ({ store, path, tail }) => !store.globs && slashed.includes(path.split(/[/\\]/).slice(-tail).join('/')),
    );
}

/** A folder that the user named in an option, a variable or a setting. */
export function resolveFolder(path: string, home: string): string {
  return resolve(expandHome(localPath(path), home));
}

export function withRealPath(store: StoreLocation): StoreLocation {
  const real = realPath(store.path);
  return real === store.path ? store : { ...store, realPath: real };
}
