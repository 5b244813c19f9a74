// The commits of the current branch, and what they removed.
import { defines, isComment } from '../../language/code-lines';
import { masked } from '../../language/secrets';
import type { Commit, Removal } from '../../rules/code-facts';
import type { Cancellation } from '../../transcripts/jobs';
import { git, type GitOutput } from '../git';
import { NameFinder } from './name-finder';
import { newNameOf, withCommitAndFile } from './patch-lines';
import { PathIndex } from './path-index';

/** How far back a removal is looked for. A name that never existed costs the whole distance. */
const MAX_COMMITS = 2000;
const MAX_PATCH_BYTES = 64 * 2 ** 20;
/** The patches of this many commits are in memory at once. */
const BATCH = 250;
/** How many renames of one file, each with an edit, are followed. */
const MAX_RENAMES = 4;
const COMMIT_LINE = /^[\da-f]{40,64}$/;

/** A file that a commit deleted, or moved. */
interface RemovedFile {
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
      const { placed, lastId } = withCommitAndFile(patches, found);
      const added = new Set(placed.flatMap(({ id, name, text }) => (text[0] === '+' ? `${id} ${name}` : [])));
      for (const one of placed) {
        if (!open.delete(one.name)) continue;
        const { id, name, path } = one;
        const commit = this.#byId.get(id);
        // The commit edited or moved the definition, so it went later: in a merge, or in changes that are not committed.
        const mayBeKept = added.has(`${id} ${name}`) || (!output.isComplete && id === lastId);
        if (commit && !mayBeKept)
          removals.set(name, { commit: maskedCommit(commit), path, renamedTo: newNameOf(one, patches) });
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
    const removedFiles = await this.#removedFilesIn(this.commits, '-M100%');
    const latest = new Map(removedFiles.toReversed().map((one) => [one.path, one]));
    const gone = new PathIndex(removedFiles.map(({ path }) => path));
    const targets = mentioned.flatMap((name) => {
      const matches = gone.endingWith(name);
      const path = gone.has(name) ? name : matches[0];
      if (path === undefined || matches.some(exists)) return [];
      const own = latest.get(path);
      const inside = own ? [own] : removedFiles.filter((one) => one.path.startsWith(`${path}/`));
      const { commit } = inside[0] as RemovedFile;
      return { name, path, commit, files: inside.filter((one) => one.commit === commit) };
    });

    const lastOf = (first: RemovedFile): RemovedFile => {
      const chain = new Set([first]);
      for (const { to } of chain)
        if (to !== undefined && !exists(to) && latest.has(to)) chain.add(latest.get(to) as RemovedFile);
      return [...chain].at(-1) as RemovedFile;
    };
    const compared = new Set<Commit>();
    for (let round = 0; round < MAX_RENAMES; round++) {
      const deletions = targets
        .flatMap(({ files }) => files.map(lastOf))
        .filter(({ to }) => to === undefined);
      const commits = [...new Set(deletions.map(({ commit }) => commit))].filter((one) => !compared.has(one));
      if (commits.length === 0) break;
      for (const commit of commits) compared.add(commit);
      for (const { commit, path, to } of await this.#removedFilesIn(commits, '-M')) {
        const known = latest.get(path);
        if (known?.commit === commit) known.to = to;
      }
    }
    return new Map(
      targets.map(({ name, path, commit, files }) => {
        const moves = files.map((one) => ({ inside: one.path.slice(path.length), to: lastOf(one).to }));
        return [name, { commit: maskedCommit(commit), path, renamedTo: newPathOf(moves, exists) }];
      }),
    );
  }

  async #removedFilesIn(commits: readonly Commit[], renames: string): Promise<RemovedFile[]> {
    const output = await this.#bytesOf(
      await this.#diff(commits, ['-z', '--name-status', '--diff-filter=DR', renames]),
    );
    const fields = output.toString().split('\0');
    const removedFiles: RemovedFile[] = [];
    for (let at = 0, commit; at < fields.length - 2; at++) {
      const field = fields[at] ?? '';
      if (COMMIT_LINE.test(field)) commit = this.#byId.get(field);
      else if (commit)
        removedFiles.push({ commit, path: fields[++at] ?? '', to: field === 'D' ? undefined : fields[++at] });
    }
    return removedFiles;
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

export function maskedCommit(commit: Commit): Commit {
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
