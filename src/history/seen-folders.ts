import { join } from 'node:path';
import { Journal } from './journal';
import { keyOfStore } from './state-folder';

/** A store that has its baseline, or a folder in which stores appear. */
export interface SeenFolder {
  readonly path: string;
  /** For instruction files: every pattern that was ever watched there. */
  readonly globs?: readonly string[] | undefined;
}

/** Tells a first sight from a change. */
export class SeenFolders {
  readonly #journal: Journal<SeenFolder>;
  #folders = new Map<string, SeenFolder>();

  constructor(stateDir: string) {
    this.#journal = new Journal(join(stateDir, 'stores', 'seen.jsonl'));
  }

  refresh(): this {
    if (this.#journal.refresh()) this.#folders = new Map(this.#journal.entries());
    return this;
  }

  get all(): SeenFolder[] {
    return [...this.#folders.values()];
  }

  get(path: string): SeenFolder | undefined {
    return this.#folders.get(keyOfStore(path));
  }

  /** For use inside `changeState`. */
  add(folders: readonly SeenFolder[]): void {
    this.refresh();
    const keyed = folders.map((folder) => [keyOfStore(folder.path), folder] as const);
    this.#journal.put(keyed.map(([key, folder]) => [key, JSON.stringify(folder)]));
    for (const [key, folder] of keyed) this.#folders.set(key, folder);
  }
}
