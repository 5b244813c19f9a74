import { posix } from 'node:path';
import { addTo } from '../../language/groups';

/** Finds files and folders by the end of their path, since a note seldom gives all of it. */
export class PathIndex {
  readonly #byName = new Map<string, string[]>();
  readonly #all = new Set<string>();

  constructor(files: Iterable<string>) {
    for (const file of files) {
      for (let path = file; path !== '.' && !this.#all.has(path); path = posix.dirname(path)) {
        this.#all.add(path);
        addTo(this.#byName, posix.basename(path), path);
      }
    }
  }

  has(path: string): boolean {
    return this.#all.has(path);
  }

  /** In the order in which they were given. */
  endingWith(end: string): string[] {
    return (this.#byName.get(posix.basename(end)) ?? []).filter((path) => `/${path}`.endsWith(`/${end}`));
  }
}
