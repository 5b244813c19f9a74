import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FILE } from '../transcripts/disk';
import { Journal } from './journal';
import { folderOfKey, folderOfStore, keyOfStore, makeFolderFor } from './state-folder';
import { writeAtomically } from './whole-file';

/** A store that has its baseline, or a folder in which stores appear. */
export interface SeenFolder {
  readonly path: string;
  /** For instruction files: every pattern that was ever watched there. */
  readonly globs?: readonly string[] | undefined;
  /** The folder has had no file yet, which is why it has no history. */
  readonly empty?: true | undefined;
}

/** The versions are copied last, so a copy that has them is complete. */
const STORE_FILES = ['contents.jsonl', 'evidence.jsonl', 'versions.jsonl'];

/** The folders that were audited before. In any other folder, files are a baseline and not a change. */
export class SeenFolders {
  readonly #journal: Journal<SeenFolder>;
  #folders = new Map<string, SeenFolder>();

  constructor(private readonly stateDir: string) {
    this.#journal = new Journal(join(stateDir, 'stores', 'seen.jsonl'));
  }

  refresh(): this {
    if (this.#journal.refresh()) this.#folders = new Map(this.#journal.entries());
    return this;
  }

  get all(): SeenFolder[] {
    return [...new Map([...this.#folders.values()].map((folder) => [folder.path, folder])).values()];
  }

  get(path: string): SeenFolder | undefined {
    return this.#folders.get(keyOfStore(path));
  }

  hasHistory(path: string): boolean {
    return existsSync(join(folderOfStore(this.stateDir, path), 'versions.jsonl'));
  }

  /** Whether someone removed the folder's history, so that it needs a new baseline. */
  hasLostHistory(path: string): boolean {
    const folder = this.get(path);
    return folder !== undefined && !folder.empty && !this.hasHistory(path);
  }

  /**
   * Copies the history of a known folder whose path now resolves to another place. The old history stays, as another
   * path may still lead there. For use inside `changeState`.
   */
  followMoves(paths: readonly string[]): void {
    for (const path of paths.filter((one) => !this.refresh().get(one))) {
      const [key, folder] = [...this.#folders].findLast(([, one]) => one.path === path) ?? [];
      if (key === undefined || !folder) continue;
      const [from, to] = [folderOfKey(this.stateDir, key), folderOfStore(this.stateDir, path)];
      const names = existsSync(join(to, 'versions.jsonl')) ? [] : STORE_FILES;
      for (const name of names.filter((one) => existsSync(join(from, one)))) {
        makeFolderFor(join(to, name));
        writeAtomically(join(to, name), readFileSync(join(from, name)), PRIVATE_FILE);
      }
      this.add([folder]);
    }
  }

  /** For use inside `changeState`. */
  add(folders: readonly SeenFolder[]): void {
    this.refresh();
    const keyed = folders.map((folder) => [keyOfStore(folder.path), folder] as const);
    this.#journal.put(keyed.map(([key, folder]) => [key, JSON.stringify(folder)]));
    for (const [key, folder] of keyed) this.#folders.set(key, folder);
  }
}
