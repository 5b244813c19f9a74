import { readdirSync, statSync, watch, type FSWatcher } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** Stores are flat or nearly so. These stop a store that was pointed at a huge folder from using up watches. */
const MAX_DEPTH = 4;
const MAX_FOLDERS = 500;

export interface Watched {
  readonly path: string;
  readonly recursive: boolean;
}

/**
 * Reports any event in some folders, whether or not they exist yet. It is built on Node's watcher, since
 * the editor's takes seconds to notice a folder that appears later, and misses those made by `mkdir -p`.
 */
export class FolderWatch {
  readonly #onEvent: () => void;
  /** By folder and identity, as a folder that was removed and made again needs a new watcher. */
  readonly #watchers = new Map<string, FSWatcher>();
  /** For each watched folder: the names in it that matter, or `all`. */
  #wanted = new Map<string, Set<string> | 'all'>();

  constructor(onEvent: () => void) {
    this.#onEvent = onEvent;
  }

  /** Call it again after each event, to follow folders that came or went. */
  set(folders: readonly Watched[]): void {
    this.#wanted = new Map();
    for (const { path, recursive } of folders) {
      this.#wantArrival(path);
      if (identityOf(path)) this.#wantContents(path, recursive ? MAX_DEPTH : 0);
    }
    const keys = new Map([...this.#wanted.keys()].map((path) => [`${identityOf(path) ?? ''} ${path}`, path]));
    for (const key of this.#watchers.keys()) if (!keys.has(key)) this.#close(key);
    const opened = [...keys].filter(([key, path]) => !this.#watchers.has(key) && this.#open(key, path));
    // Whatever happened between the caller's last look and now was not seen.
    if (opened.length > 0) this.#onEvent();
  }

  dispose(): void {
    this.set([]);
  }

  #wantArrival(path: string): void {
    const parent = dirname(path);
    if (parent === path) return;
    if (!identityOf(parent)) {
      this.#wantArrival(parent);
      return;
    }
    const names = this.#wanted.get(parent) ?? new Set();
    if (names !== 'all') this.#wanted.set(parent, names.add(basename(path).toLowerCase()));
  }

  #wantContents(path: string, depth: number): void {
    this.#wanted.set(path, 'all');
    if (depth === 0) return;
    for (const name of subfoldersOf(path)) {
      if (this.#wanted.size < MAX_FOLDERS) this.#wantContents(join(path, name), depth - 1);
    }
  }

  #open(key: string, path: string): boolean {
    try {
      const watcher = watch(path, { persistent: false }, (_, name) => {
        const names = this.#wanted.get(path);
        const isSelf = name === null || name === basename(path);
        if (isSelf || names === 'all' || names?.has(name.toLowerCase())) this.#onEvent();
      });
      this.#watchers.set(
        key,
        watcher.on('error', () => this.#close(key)),
      );
      return true;
    } catch {
      // Gone already, unreadable, or out of watches. Focusing the window still looks again.
      return false;
    }
  }

  #close(key: string): void {
    this.#watchers.get(key)?.close();
    this.#watchers.delete(key);
  }
}

/** Undefined unless it is a folder. An inode's number is reused at once, so its birth counts too. */
function identityOf(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isDirectory() ? `${stats.ino}:${stats.birthtimeMs}` : undefined;
  } catch {
    return undefined;
  }
}

function subfoldersOf(path: string): string[] {
  try {
    const entries = readdirSync(path, { withFileTypes: true });
    return entries.filter((it) => it.isDirectory() && !it.name.startsWith('.')).map(({ name }) => name);
  } catch {
    return [];
  }
}
