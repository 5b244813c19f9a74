import { readdirSync, statSync, watch, type FSWatcher } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { addTo } from '../language/groups';

/** Stores are flat or nearly so. These stop a store that was pointed at a huge folder from using up watches. */
const MAX_DEPTH = 4;
const MAX_FOLDERS = 500;

export interface Watched {
  /** A folder, or a file. */
  readonly path: string;
  readonly recursive: boolean;
  /** Which of a folder's files matter. Without it, all do. */
  readonly only?: (path: string) => boolean;
}

type Filter = (path: string) => boolean;

/**
 * Reports any event in some folders, whether or not they exist yet. It is built on Node's watcher, since
 * the editor's takes seconds to notice a folder that appears later, and misses those made by `mkdir -p`.
 */
export class FolderWatch {
  readonly #onEvent: () => void;
  /** By folder and identity, as a folder that was removed and made again needs a new watcher. */
  readonly #watchers = new Map<string, FSWatcher>();
  /** For each watched folder: what in it matters. */
  #wanted = new Map<string, Filter[]>();

  constructor(onEvent: () => void) {
    this.#onEvent = onEvent;
  }

  /** Call it again after each event, to follow folders that came or went. */
  set(folders: readonly Watched[]): void {
    this.#wanted = new Map();
    for (const { path, recursive, only = () => true } of folders) {
      this.#wantArrival(path);
      // A folder that comes or goes is reported without its files.
      const filter: Filter = (it) => only(it) || (recursive && (this.#wanted.has(it) || !!identityOf(it)));
      if (identityOf(path)) this.#wantContents(path, recursive ? MAX_DEPTH : 0, filter);
    }
    const keys = new Map([...this.#wanted.keys()].map((path) => [`${identityOf(path) ?? ''} ${path}`, path]));
    for (const key of this.#watchers.keys()) if (!keys.has(key)) this.#close(key);
    const opened = [...keys].filter(([key, path]) => !this.#watchers.has(key) && this.#open(key, path));
    // A new watcher has missed whatever happened since the caller's last check.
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
    this.#want(parent, (it) => it.toLowerCase() === path.toLowerCase());
  }

  #wantContents(path: string, depth: number, filter: Filter): void {
    this.#want(path, filter);
    if (depth === 0) return;
    for (const name of subfoldersOf(path)) {
      if (this.#wanted.size < MAX_FOLDERS) this.#wantContents(join(path, name), depth - 1, filter);
    }
  }

  #want(folder: string, filter: Filter): void {
    addTo(this.#wanted, folder, filter);
  }

  #open(key: string, path: string): boolean {
    try {
      const watcher = watch(path, { persistent: false }, (_, name) => {
        const isSelf = name === null || name === basename(path);
        if (isSelf || this.#wanted.get(path)?.some((matters) => matters(join(path, name)))) this.#onEvent();
      });
      this.#watchers.set(
        key,
        watcher.on('error', () => this.#close(key)),
      );
      return true;
    } catch {
      // The folder is gone or unreadable, or the system is out of watches. Focusing the window still starts an audit.
      return false;
    }
  }

  #close(key: string): void {
    this.#watchers.get(key)?.close();
    this.#watchers.delete(key);
  }
}

/**
 * Identifies a folder, or returns undefined for anything else. Inode numbers are reused at once, so the
 * creation time is included.
 */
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
    return entries
      .filter((it) => it.isDirectory() && !/^\.|^node_modules$/.test(it.name))
      .map(({ name }) => name);
  } catch {
    return [];
  }
}
