// The files of a repository as they are now.
import { lstatSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isComment, literalGiven } from '../../language/code-lines';
import { addTo } from '../../language/groups';
import { OWN_VERSION } from '../../language/mentions';
import { masked } from '../../language/secrets';
import type { CodeFacts, CodeLine, CodeValue } from '../../rules/code-facts';
import type { Cancellation, CheckCancelled } from '../../transcripts/jobs';
import { digestOf, stampOf } from '../../transcripts/stamp';
import { git } from '../git';
import { lineAt, lineNumberAt, NameFinder } from './name-finder';
import { PathIndex } from './path-index';

/** A larger file is data, not code. */
const MAX_FILE_BYTES = 2 ** 20;
/** Memory and docs repeat a name long after the code has dropped it. */
export const PROSE = /\.(?:mdx?|txt|rst|adoc)$/i;
const NOT_CODE =
  /(?:^|\/)node_modules\/|\.(?:png|jpe?g|gif|webp|ico|svg|woff2?|ttf|mp[34]|ogg|wav|pdf|zip|gz|jar|map|jsonl|log|lock|min\.js)$|-lock\.(?:json|yaml)$/i;
export const TEST =
  /(?:^|[/_.-])(?:tests?|specs?|fixtures?|examples?|mocks?|e2e)(?:[/_.-]|$)|[a-z]Tests?[./]/;
const CONFIG = /\.(?:json|ya?ml|toml|ini|properties|ron)$/;
const MANIFEST =
  /(?:^|\/)(?:package\.json|composer\.json|Cargo\.toml|pyproject\.toml|[\w.]*versions\.toml|requirements[\w-]*\.txt|go\.mod|Gemfile|pubspec\.yaml)$/;
/** `"react": "^19.0.1"`, `bevy = { version = "0.15" }`, `django==5.1`, `gem 'rails', '~> 7.1'` and `go 1.22`. */
const DEPENDENCY =
  /^\s*(?:gem\s+)?["']?(@?[\w./-]+)["']?(?:\s*[:=,]\s*(?:\{[^}]*?version\s*=\s*)?["']?|\s*)[\^~>=\s]*(?<![\w.-])v?(\d+(?:\.\d+){0,2})(?![\w.])/;

export class WorkTree {
  readonly paths: PathIndex;
  /** Changes whenever a file that is searched does. */
  readonly revision: string;

  private constructor(
    readonly root: string,
    readonly all: readonly string[],
    /** The text files that may be read, with their stamps. */
    private readonly readable: ReadonlyMap<string, string>,
  ) {
    this.paths = new PathIndex(all);
    this.revision = digestOf([...all, ...readable.values()].join());
  }

  /** The files that git tracks or would track. Undefined if git cannot list them all. */
  static async at(
    root: string,
    { checkCancelled, signal }: Cancellation,
    only?: 'tracked',
  ): Promise<WorkTree | undefined> {
    const untracked = only ? [] : ['--others', '--exclude-standard'];
    const listed = await git(root, ['ls-files', '-z', '--cached', ...untracked], { signal });
    await checkCancelled();
    if (!listed.isComplete) return undefined;
    const all = [...new Set(listed.bytes.toString().split('\0'))].filter(Boolean);
    const readable = new Map<string, string>();
    for (const path of all) {
      await checkCancelled();
      // A symbolic link could lead out of the repository.
      const stats = NOT_CODE.test(path) ? undefined : attempt(() => lstatSync(join(root, path)));
      if (stats?.isFile() && stats.size <= MAX_FILE_BYTES) readable.set(path, stampOf(stats));
    }
    return new WorkTree(root, all, readable);
  }

  get files(): string[] {
    return [...this.readable.keys()];
  }

  /** Empty for a file that is binary, too large or unreadable. */
  read(path: string): Buffer {
    const bytes = this.readable.has(path) ? attempt(() => readFileSync(join(this.root, path))) : undefined;
    return bytes && !bytes.subarray(0, 1024).includes(0) ? bytes : Buffer.alloc(0);
  }

  /** Which of `names` the code has outside comments, and the values that it gives those in `valued`. */
  async search(
    names: ReadonlySet<string>,
    valued: ReadonlySet<string>,
    checkCancelled: CheckCancelled,
  ): Promise<{ present: Set<string>; values: CodeFacts['values'] }> {
    const finder = new NameFinder(names);
    const present = new Set<string>();
    const values = new Map<string, CodeValue[]>();
    const isWanted = (name: string): boolean => !present.has(name) || valued.has(name);
    const code = this.files.filter((path) => !PROSE.test(path) || /CMakeLists/.test(path));
    for (const { name } of finder.find(Buffer.from(code.join('\n')), isWanted)) present.add(name);
    for (const path of code) {
      if (present.size === names.size && valued.size === 0) break;
      await checkCancelled();
      const bytes = this.read(path);
      for (const { name, start, text } of finder.find(bytes, isWanted)) {
        if (isComment(text)) continue;
        present.add(name);
        const value =
          valued.has(name) && !TEST.test(path) ? literalGiven(text, name, CONFIG.test(path)) : undefined;
        if (value !== undefined && masked(text) === text)
          addTo(values, name, { path, line: lineNumberAt(bytes, start), text: text.trim(), value });
      }
    }
    return { present, values };
  }

  versionsOf(packages: ReadonlySet<string>): CodeFacts['versions'] {
    const versions = new Map<string, CodeValue[]>();
    for (const path of packages.size > 0 ? this.files : []) {
      if (!MANIFEST.test(path) || TEST.test(posix.dirname(path))) continue;
      for (const [at, text] of this.read(path).toString().split('\n').entries()) {
        const [, written = '', value = ''] = DEPENDENCY.exec(text.slice(0, 200)) ?? [];
        const name = written.toLowerCase();
        if (packages.has(name) && (name !== OWN_VERSION || !path.includes('/')))
          addTo(versions, name, { path, line: at + 1, text: masked(text.trim()), value });
      }
    }
    return versions;
  }

  lastLineOf(mentioned: string): CodeLine | undefined {
    const [path, ...others] = this.paths.endingWith(mentioned);
    if (path === undefined || others.length > 0 || PROSE.test(path)) return undefined;
    const bytes = this.read(path);
    if (bytes.length < 2) return undefined;
    const start = bytes.lastIndexOf('\n', -2) + 1;
    return { path, line: lineNumberAt(bytes, start), text: masked(lineAt(bytes, start)) };
  }
}

/** A file may vanish or become unreadable at any moment. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
