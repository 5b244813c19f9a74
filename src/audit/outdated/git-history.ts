// The commits of the current branch, and what they removed.
import { masked } from '../../language/secrets';
import { defines, isComment } from '../../language/code-lines';
import { termsOf, shared } from '../../language/terms';
import type { Commit, Removal } from '../../rules/code-facts';
import type { Cancellation } from '../../transcripts/jobs';
import { git, type GitOutput } from '../git';
import { NameFinder, type Occurrence } from './name-finder';
import { PathIndex } from './path-index';

/** How far back a removal is looked for. A name that never existed costs the whole distance. */
const MAX_COMMITS = 2000;
const MAX_PATCH_BYTES = 64 * 2 ** 20;
/** The patches of this many commits are in memory at once. */
const BATCH = 250;
/** How many renames of one file, each with an edit, are followed. */
const MAX_RENAMES = 4;
/** In a longer change, a similar definition is as likely to be a new one. */
const MAX_RENAME_HUNK_BYTES = 400;
const LANGUAGES =
  'c h cc cpp hpp cs go rs java kt kts scala swift m dart js jsx mjs cjs ts tsx vue svelte py rb php ex exs erl hrl lua gd zig sh ps1 sql'.split(
    ' ',
  );
/** The endings of the files in which a removed definition counts, and the parts of paths where it does not. */
const SOURCES = [...LANGUAGES.map((extension) => `.${extension}`), 'package.json', 'Makefile', 'justfile'];
const BORROWED = ['.min.js', 'node_modules/', 'vendor/'];
const COMMIT_LINE = /^[\da-f]{40,64}$/;

/** A file that a commit deleted, or moved. */
interface Departure {
  readonly commit: Commit;
  readonly path: string;
  to: string | undefined;
}

export class GitHistory {
  readonly #byId: ReadonlyMap<string, Commit>;

  private constructor(
    private readonly root: string,
    /** Newest first, without merges. */
    readonly commits: readonly Commit[],
    private readonly jobs: Cancellation,
    /** False once a run of git has ended early, so that a removal may have been missed. */
    public isComplete: boolean,
  ) {
    this.#byId = new Map(commits.map((commit) => [commit.id, commit]));
  }

  /** The commits of `head`, without those of `known` if it is given. */
  static async at(root: string, jobs: Cancellation, head = 'HEAD', known?: string): Promise<GitHistory> {
    const range = known ? [head, `^${known}`] : [head];
    const options = ['--no-merges', `--max-count=${MAX_COMMITS}`, '--encoding=UTF-8', '--format=%ct %s'];
    const { bytes, isComplete } = await git(root, ['rev-list', ...options, ...range, '--'], {
      signal: jobs.signal,
    });
    await jobs.checkCancelled();
    const commits = [...bytes.toString().matchAll(/^commit (\w+)\n(\d{1,11}) (.*)/gm)].map(
      ([, id = '', seconds, subject = '']) => ({
        id,
        subject,
        time: new Date(Number(seconds) * 1000).toISOString(),
      }),
    );
    return new GitHistory(root, commits, jobs, isComplete);
  }

  /** The message of each commit below its subject, by id, without trailers such as `Signed-off-by`. */
  async bodies(): Promise<Map<string, string>> {
    const options = ['--no-merges', `--max-count=${MAX_COMMITS}`, '--encoding=UTF-8', '--format=%b%x00'];
    const { bytes } = await git(this.root, ['rev-list', ...options, 'HEAD', '--'], {
      signal: this.jobs.signal,
    });
    return new Map(
      [...bytes.toString().matchAll(/commit (\w+)\n([^\0]*)\0/g)].map(([, id = '', body = '']) => [
        id,
        body.replace(/^[\w-]+-by: .*/gim, '').trim(),
      ]),
    );
  }

  /** The latest commit that removed each name's definition from a file that matches `sources`. */
  async removalsOfNames(names: readonly string[], sources: readonly string[]): Promise<Map<string, Removal>> {
    const finder = new NameFinder(names);
    const removals = new Map<string, Removal>();
    const open = new Set(names);
    const patchesFrom = (at: number): Promise<GitOutput> =>
      this.#diff(open.size > 0 && sources.length > 0 ? this.commits.slice(at, at + BATCH) : [], [
        '-p',
        '-U0',
        '--no-renames',
        '--',
        ...sources,
      ]);
    let next = patchesFrom(0);
    for (
      let at = 0, read = 0;
      at < this.commits.length && open.size > 0 && read < MAX_PATCH_BYTES;
      at += BATCH
    ) {
      // Two batches are made at once, which halves the wait on two cores.
      const current = next;
      next = patchesFrom(at + BATCH);
      const output = await current;
      const patches = await this.#bytesOf(output);
      read += patches.length;
      const found = finder
        .find(patches, (name) => open.has(name))
        .filter(
          ({ name, text }) => /^[-+]/.test(text) && !isComment(text.slice(1)) && defines(text.slice(1), name),
        );
      if (found.length === 0) continue;
      const { placed, lastId } = placedIn(patches, found);
      const added = new Set(placed.flatMap(({ id, name, text }) => (text[0] === '+' ? `${id} ${name}` : [])));
      for (const one of placed) {
        if (!open.delete(one.name)) continue;
        const { id, name, path } = one;
        const commit = this.#byId.get(id);
        // The commit edited or moved the definition, so it went later: in a merge, or in changes that are not committed.
        const mayBeKept = added.has(`${id} ${name}`) || (!output.isComplete && id === lastId);
        if (commit && !mayBeKept)
          removals.set(name, { commit: shown(commit), path, renamedTo: newNameOf(one, patches) });
      }
    }
    return removals;
  }

  /** The latest commit that removed or moved each file or folder. `exists` says whether a path is there today. */
  async removalsOfPaths(
    mentioned: readonly string[],
    exists: (path: string) => boolean,
  ): Promise<Map<string, Removal>> {
    if (mentioned.length === 0) return new Map();
    // Only moves without an edit are found at first. Finding the others means reading every deleted file.
    const departures = await this.#departuresIn(this.commits, '-M100%');
    const latest = new Map(departures.toReversed().map((one) => [one.path, one]));
    const gone = new PathIndex(departures.map(({ path }) => path));
    const targets = mentioned.flatMap((name) => {
      const matches = gone.endingWith(name);
      const path = gone.has(name) ? name : matches[0];
      if (path === undefined || matches.some(exists)) return [];
      const own = latest.get(path);
      const inside = own ? [own] : departures.filter((one) => one.path.startsWith(`${path}/`));
      const { commit } = inside[0] as Departure;
      return { name, path, commit, files: inside.filter((one) => one.commit === commit) };
    });

    const lastOf = (first: Departure): Departure => {
      const chain = new Set([first]);
      for (const { to } of chain)
        if (to !== undefined && !exists(to) && latest.has(to)) chain.add(latest.get(to) as Departure);
      return [...chain].at(-1) as Departure;
    };
    const compared = new Set<Commit>();
    for (let round = 0; round < MAX_RENAMES; round++) {
      const deletions = targets
        .flatMap(({ files }) => files.map(lastOf))
        .filter(({ to }) => to === undefined);
      const commits = [...new Set(deletions.map(({ commit }) => commit))].filter((one) => !compared.has(one));
      if (commits.length === 0) break;
      for (const commit of commits) compared.add(commit);
      for (const { commit, path, to } of await this.#departuresIn(commits, '-M')) {
        const known = latest.get(path);
        if (known?.commit === commit) known.to = to;
      }
    }
    return new Map(
      targets.map(({ name, path, commit, files }) => {
        const moves = files.map((one) => ({ inside: one.path.slice(path.length), to: lastOf(one).to }));
        return [name, { commit: shown(commit), path, renamedTo: newPathOf(moves, exists) }];
      }),
    );
  }

  async #departuresIn(commits: readonly Commit[], renames: string): Promise<Departure[]> {
    const output = await this.#bytesOf(
      await this.#diff(commits, ['-z', '--name-status', '--diff-filter=DR', renames]),
    );
    const fields = output.toString().split('\0');
    const departures: Departure[] = [];
    for (let at = 0, commit; at < fields.length - 2; at++) {
      const field = fields[at] ?? '';
      if (COMMIT_LINE.test(field)) commit = this.#byId.get(field);
      else if (commit)
        departures.push({ commit, path: fields[++at] ?? '', to: field === 'D' ? undefined : fields[++at] });
    }
    return departures;
  }

  /** Never rejects, as a batch may be started and not needed. */
  async #diff(commits: readonly Commit[], options: readonly string[]): Promise<GitOutput> {
    if (commits.length === 0) return { bytes: Buffer.alloc(0), isComplete: true };
    const input = commits.map(({ id }) => `${id}\n`).join('');
    return git(this.root, ['diff-tree', '--stdin', '-r', ...options], { input, signal: this.jobs.signal });
  }

  /** Git stops early at a limit, or where a clone lacks old files. What it printed until then still holds. */
  async #bytesOf({ bytes, isComplete }: GitOutput): Promise<Buffer> {
    await this.jobs.checkCancelled();
    this.isComplete &&= isComplete;
    return bytes;
  }
}

/** Gives each occurrence in some patches its commit and file. `lastId` is the commit that the patches end in. */
function placedIn(
  patches: Buffer,
  found: readonly Occurrence[],
): { placed: (Occurrence & { id: string; path: string })[]; lastId: string | undefined } {
  const headers = [...patches.toString('latin1').matchAll(/^([\da-f]{40,64})$|^--- a\/(.*)/gm)];
  let [at, id, path] = [0, '', ''];
  const placed = found
    .toSorted((a, b) => a.start - b.start)
    .map((one) => {
      for (let header; (header = headers[at]) && header.index < one.start; at++) {
        if (header[1]) id = header[1];
        else
          path = Buffer.from(header[2] ?? '', 'latin1')
            .toString()
            .trim();
      }
      return { ...one, id, path };
    });
  return { placed, lastId: headers.findLast((header) => header[1])?.[1] };
}

/** Patterns for the kinds of source file that a project has. Each further pattern slows git down. */
export function sourcePatternsFor(files: readonly string[]): string[] {
  const own = SOURCES.filter((ending) => files.some((file) => file.endsWith(ending)));
  const borrowed = own.length > 0 ? BORROWED.filter((part) => files.some((file) => file.includes(part))) : [];
  return [...own.map((ending) => `*${ending}`), ...borrowed.map((part) => `:(exclude)*${part}*`)];
}

/** Whether a path is that of a file that is neither source code nor part of the docs or pages. */
export function isData(path: string): boolean {
  const extension = /\.(\w+)$/.exec(path)?.[1];
  return extension !== undefined && ![...LANGUAGES, 'md', 'mdx', 'html', 'css', 'scss'].includes(extension);
}

export function shown(commit: Commit): Commit {
  return { ...commit, subject: masked(commit.subject) };
}

/** Where a file went, or most of a folder's files. `inside` is a file's path within the folder. */
function newPathOf(
  moves: readonly { inside: string; to: string | undefined }[],
  exists: (path: string) => boolean,
): string | undefined {
  const places = moves.map(({ inside, to }) =>
    to?.endsWith(inside) ? to.slice(0, to.length - inside.length) : '',
  );
  return [...new Set(places)].find(
    (place) => place && places.filter((one) => one === place).length > places.length / 2 && exists(place),
  );
}

/** The name that took its place: in a short hunk, one added line differs from the definition only in a similar name. */
function newNameOf({ name, start, text }: Occurrence, patches: Buffer): string | undefined {
  const after = patches.toString('utf8', start, start + MAX_RENAME_HUNK_BYTES).split(/\r?\n/);
  const hunk = after.slice(
    0,
    Math.max(
      0,
      after.findIndex((line) => !/^[-+\\]/.test(line)),
    ),
  );
  const at = text.indexOf(name);
  const [head, tail] = [`+${text.slice(1, at)}`, text.slice(at + name.length)];
  const [other, ...more] = hunk.flatMap((line) => {
    const word = line.slice(head.length, line.length - tail.length);
    const isSwap = line === head + word + tail && /^[\w:-]+$/.test(word);
    return isSwap && shared(termsOf(name), termsOf(word)).length > 0 ? word : [];
  });
  return more.length === 0 ? other : undefined;
}
