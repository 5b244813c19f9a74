import { readdirSync, rmSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { holdsSecret } from '../language/secrets';
import type { Cache, CacheItem, CacheKind } from '../transcripts/cache';
import { digest } from '../transcripts/stamp';
import { valueIn, writeCacheFile } from './cache-file';
import { sweepCache } from './cache-sweep';
import { isOwnFile } from './own-files';
import { checkFormat, makeFolderFor } from './state-folder';

/** A digest of the sources and the lock file, which the build fills in. The command and the editor share it. */
declare const MEMBLAME_BUILD: string | undefined;
export const BUILD = typeof MEMBLAME_BUILD === 'string' ? MEMBLAME_BUILD : 'unbuilt';

export interface CacheOptions {
  /** The cache is written only if this folder is already in use, and of a format that is known. */
  readonly stateDir: string;
  /** If false, the cache keeps only paths and positions, and any transcript text already in it is erased. */
  readonly keepsText: boolean;
}

const WITHOUT_TEXT = '-no-text';

/** How long an open window may take to notice that another workspace's transcript is gone. */
const SWEEP_INTERVAL_MS = 10 * 60_000;

/**
 * `<state folder>/cache/`, for one workspace and build. It takes no lock: each file is written atomically and lists its
 * sources, so two runs may write in either order. Failing to read or write it costs only time.
 */
export class DiskCache implements Cache {
  readonly #stateDir: string;
  readonly #keepsText: boolean;
  readonly #root: string;
  readonly #folder: string;
  #swept: { readonly at: number; readonly present: readonly string[] } | undefined;

  /** `key` covers everything that the cached values depend on but do not check themselves. */
  constructor({ stateDir, keepsText }: CacheOptions, key: string) {
    this.#stateDir = stateDir;
    this.#keepsText = keepsText;
    this.#root = join(stateDir, 'cache');
    this.#folder = join(this.#root, digest(key) + (keepsText ? '' : WITHOUT_TEXT));
  }

  get(kind: CacheKind, key: string): unknown {
    try {
      return valueIn(this.#pathOf(kind, key));
    } catch {
      return undefined;
    }
  }

  put(kind: CacheKind, key: string, { value, sources, containsText, wholeTexts = [] }: CacheItem): void {
    const path = this.#pathOf(kind, key);
    if (containsText && (!this.#keepsText || holdsSecret(value) || someHoldsSecret(wholeTexts))) {
      this.#change(() => rmSync(path, { force: true }));
      return;
    }
    this.#change(() => {
      try {
        makeFolderFor(path);
        writeCacheFile(path, sources, value);
      } catch {
        // On a full disk, the outdated file must still be removed.
        rmSync(path, { force: true });
      }
    });
  }

  keepOnly(kind: CacheKind, keys: readonly string[]): void {
    const wanted = new Set(keys.map((key) => this.#pathOf(kind, key)));
    this.#change(() => {
      for (const name of readdirSync(this.#folder)) {
        const path = join(this.#folder, name);
        if (
          name.endsWith(`.${kind}`) &&
          !wanted.has(path) &&
          isOwnFile(`cache/${basename(this.#folder)}/${name}`)
        )
          rmSync(path, { force: true });
      }
    });
  }

  /** `present` are the transcripts that were just seen. Does nothing if none has gone since a recent sweep. */
  sweep(present: ReadonlySet<string>): void {
    const now = new Date();
    const last = this.#swept;
    const isRecent = last !== undefined && now.getTime() - last.at < SWEEP_INTERVAL_MS;
    const isDue = !isRecent || last.present.some((path) => !present.has(path));
    this.#swept = { at: isDue ? now.getTime() : last.at, present: [...present] };
    if (!isDue) return;
    this.#change(() => utimesSync(this.#folder, now, now));
    this.#change(() =>
      sweepCache(this.#root, {
        isPresent: (path) => present.has(path),
        isAllowed: (folder) => this.#keepsText || folder.endsWith(WITHOUT_TEXT),
      }),
    );
  }

  /** In a folder that is not known to be ours, or that a newer release has taken over, nothing is touched. */
  #change(work: () => void): void {
    try {
      if (checkFormat(this.#stateDir)) work();
    } catch {
      // The disk is read-only, or another run removed the folder meanwhile.
    }
  }

  #pathOf(kind: CacheKind, key: string): string {
    return join(this.#folder, `${digest(key)}.${kind}`);
  }
}

/** Takes one text at a time, as all of them together may not fit in memory. */
function someHoldsSecret(texts: Iterable<string>): boolean {
  for (const text of texts) if (holdsSecret(text)) return true;
  return false;
}
