import { createHash, randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { layoutAt } from '../agents/registry';
import { groupBy } from '../language/groups';
import { masked } from '../language/secrets';
import { sameContent, statementsOnlyIn } from '../memory/content';
import type { Layout } from '../memory/layout';
import type { Gap, Position } from '../transcripts/event';
import { Journal } from './journal';
import { folderOfStore } from './state-folder';

export type Writer =
  /** The file was there at the first audit. */
  | 'baseline'
  | 'agent'
  /** A transcript explains some of the change, and nothing explains the rest. */
  | 'partly-agent'
  /** The user saved the file in the editor. */
  | 'person'
  | 'memblame'
  /** The file matches git's HEAD. */
  | 'git'
  | 'none';

/** A record of a transcript, as it is stored. */
interface StoredPosition {
  readonly session: string;
  readonly transcript: string;
  readonly label: string;
  readonly line: number;
  readonly offset: number;
  readonly record: string | null;
  readonly time: number;
}

/**
 * What Memblame did to a file. A revert or a restore leaves nothing to review. A `rewrite` is the changes that the user
 * took from one, and an `edit` is a delete, a tidy or the like.
 */
export type EditAction = 'edit' | 'rewrite' | 'revert' | 'restore' | 'undo';

/** Marks the versions that Memblame wrote. Release 0.1.0 set no such mark. */
export interface ActionMark {
  readonly action?: EditAction | undefined;
  /** For an undo: the ids of the versions that it reverses, newest first. */
  readonly undoes?: readonly string[] | undefined;
}

/** A file as it was seen once. This is the stored form, which docs/state-folder.md promises. */
export interface FileVersion extends ActionMark {
  readonly id: string;
  readonly file: string;
  /** The SHA-256 of its bytes; null where the file was gone or `unread`. */
  readonly hash: string | null;
  /** The file existed but could not be read, for example because it is a link or too large. */
  readonly unread?: true | undefined;
  /** The hash of the version before, which still finds its bytes if that version's record is damaged. */
  readonly previousHash?: string | undefined;
  readonly mode: number | null;
  /** When Memblame first saw this version. */
  readonly time: string;
  /** When the file had last been saved, which may be long before. */
  readonly modified?: string | undefined;
  readonly writer: Writer;
  /** The last write in the transcripts that led to this version. */
  readonly written?: StoredPosition | undefined;
  /** For `partly-agent`: the file as the agent's writes alone would have left it. Its secrets are masked. */
  readonly agentText?: string | undefined;
  /** Where the user asked the agent for this deletion. */
  readonly asked?: StoredPosition | undefined;
  /** For statements that the agent removed, by the digest of their text: when the user last mentioned them. */
  readonly mentioned?: Readonly<Record<string, number>> | undefined;
  /** The id of the version that the agent changed, if git has replaced the file in between. */
  readonly follows?: string | undefined;
  /** This version differs from the one before only in stamps, blank lines or line endings. */
  readonly cosmetic?: boolean | undefined;
  readonly accepted?: boolean | undefined;
  /** The statements that were removed and added, if the user made or asked for the change. Their secrets are masked. */
  readonly dropped?: readonly string[] | undefined;
  readonly gained?: readonly string[] | undefined;
}

export interface FileObservation extends ActionMark {
  readonly file: string;
  readonly bytes: Buffer | null;
  readonly unread?: true | undefined;
  readonly mode: number | null;
  readonly modified?: string | undefined;
  readonly writer: Writer;
  readonly written?: Position | undefined;
}

/** Above either limit, a store's oldest versions are dropped. Higher limits reach further back, but keep deleted text longer. */
export const MAX_EARLIER_VERSIONS = 5000;
export const MAX_EARLIER_MB = 64;

export function hashOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** Whether the user has yet to review what a version changed. Their own changes need no review. */
export function needsReview({ writer, asked, cosmetic }: FileVersion): boolean {
  return ['agent', 'partly-agent', 'none'].includes(writer) && !asked && !cosmetic;
}

/** Every version seen of one store's files. The methods that write are for use inside `changeState`. */
export class StoreHistory {
  readonly layout: Layout;
  readonly #log: Journal<FileVersion>;
  readonly #contents: Journal<string>;
  #versions = new Map<string, FileVersion>();
  #byFile: Map<string, FileVersion[]> | undefined;

  constructor(
    stateDir: string,
    readonly store: string,
  ) {
    this.layout = layoutAt(store);
    const folder = folderOfStore(stateDir, store);
    this.#log = new Journal(join(folder, 'versions.jsonl'));
    this.#contents = new Journal(join(folder, 'contents.jsonl'));
  }

  refresh(): this {
    if (this.#log.refresh()) [this.#versions, this.#byFile] = [new Map(this.#log.entries()), undefined];
    return this;
  }

  get revision(): string {
    return this.#log.revision;
  }

  /** Each file's versions, oldest first. */
  get files(): ReadonlyMap<string, readonly FileVersion[]> {
    return (this.#byFile ??= groupBy(this.#versions.values(), ({ file }) => file));
  }

  latest(file: string): FileVersion | undefined {
    return this.files.get(file)?.at(-1);
  }

  /** A version's bytes: null if there was no file, undefined if their record is damaged. */
  bytesOf(version: Pick<FileVersion, 'hash'> | undefined): Buffer | null | undefined {
    if (!version?.hash) return null;
    this.#contents.refresh();
    const base64 = this.#contents.get(version.hash);
    return base64 === undefined ? undefined : Buffer.from(base64, 'base64');
  }

  textOf(version: Pick<FileVersion, 'hash'> | undefined): string | null {
    return this.bytesOf(version)?.toString() ?? null;
  }

  /** Whether these bytes are not yet the file's latest version. */
  isNew(file: string, bytes: Buffer | null, unread?: true): boolean {
    const latest = this.latest(file);
    if (bytes) return latest?.hash !== hashOf(bytes);
    return Boolean(latest?.hash) || latest?.unread !== unread;
  }

  /** The files whose latest version has lost its bytes to damage. */
  filesWithLostBytes(): string[] {
    this.#contents.refresh();
    return [...this.files.keys()].filter((file) => {
      const hash = this.latest(file)?.hash;
      return hash && !this.#contents.has(hash);
    });
  }

  /** Whether versions were lost to damage since the last one was recorded. */
  get hasLostVersions(): boolean {
    return this.#log.isDamaged;
  }

  get gaps(): Gap[] {
    return [...this.#log.gaps, ...this.#contents.gaps];
  }

  /** Saves the bytes, and a version for each observation that has an action or differs from the last. At most one for each file. */
  record(observations: readonly FileObservation[]): FileVersion[] {
    this.refresh().#contents.refresh();
    const contents = new Map(observations.flatMap(({ bytes }) => (bytes ? [[hashOf(bytes), bytes]] : [])));
    // The bytes are saved first, so that no version is ever without them.
    this.#contents.put(
      [...contents].flatMap(([hash, bytes]) =>
        this.#contents.has(hash) ? [] : [[hash, `"${bytes.toString('base64')}"`] as const],
      ),
    );
    const time = new Date().toISOString();
    const versions = observations
      .filter(({ file, bytes, unread, action }) => action !== undefined || this.isNew(file, bytes, unread))
      .map(({ bytes, ...observation }): FileVersion => {
        const previousHash = this.latest(observation.file)?.hash ?? undefined;
        const version = {
          id: randomBytes(8).toString('hex'),
          ...observation,
          hash: bytes && hashOf(bytes),
          previousHash,
          time,
        };
        if (observation.writer === 'baseline') return version;
        const earlier = this.bytesOf(this.latest(observation.file));
        const [before, after] = [earlier?.toString() ?? null, bytes?.toString() ?? null];
        if (earlier !== undefined && sameContent(before, after, this.layout))
          return { ...version, cosmetic: true };
        return observation.writer === 'memblame'
          ? { ...version, ...droppedAndGained(before, after) }
          : version;
      });
    this.#put(versions);
    if (versions.length > 0) this.#prune();
    return versions;
  }

  /** Adds what was learned later to versions that are still on record. */
  amend(amendments: readonly (Partial<FileVersion> & Pick<FileVersion, 'id'>)[]): void {
    this.refresh();
    this.#put(
      amendments.flatMap((amendment) => {
        const version = this.#versions.get(amendment.id);
        return version ? { ...version, ...amendment } : [];
      }),
    );
  }

  #put(versions: readonly FileVersion[]): void {
    this.#log.put(versions.map((version) => [version.id, JSON.stringify(version)]));
    for (const version of versions) this.#versions.set(version.id, version);
    this.#byFile = undefined;
  }

  #prune(): void {
    const needed = new Set([...this.files.values()].flatMap(neededForReview));
    const hashes = new Set([...needed].map(({ hash }) => hash));
    let [count, size] = [0, 0];
    const expired = [...this.#versions.values()].reverse().filter((version) => {
      if (needed.has(version)) return false;
      const { hash } = version;
      if (hash && !hashes.has(hash)) size += this.#contents.sizeOf(hash);
      if (++count > MAX_EARLIER_VERSIONS || size > MAX_EARLIER_MB * 2 ** 20) return true;
      hashes.add(hash);
      return false;
    });
    if (expired.length === 0) return;
    // The accepted version may be dropped, so its mark moves to the version that the review now starts from.
    const starts = [...new Set(expired.map(({ file }) => file))].flatMap((file) => {
      const { reviewed, later } = sinceReview(this.files.get(file) ?? []);
      const first = later.findIndex(needsReview);
      const start = first < 0 ? (later.at(-1) ?? reviewed) : later[first - 1];
      return start && start !== reviewed ? { ...start, accepted: true } : [];
    });
    this.#put(starts);
    this.#log.remove(expired.map(({ id }) => id));
    for (const { id } of expired) this.#versions.delete(id);
    this.#contents.remove(this.#contents.keys().filter((hash) => !hashes.has(hash)));
  }
}

/** The statements that a change removed and added, with their secrets masked. */
export function droppedAndGained(
  before: string | null,
  after: string | null,
): Pick<FileVersion, 'dropped' | 'gained'> {
  const texts = (a: string | null, b: string | null): string[] =>
    statementsOnlyIn(a, b).map(({ text }) => masked(text));
  return { dropped: texts(before, after), gained: texts(after, before) };
}

/** The versions since the user last accepted the file, and the one before them. */
export function sinceReview(versions: readonly FileVersion[]): {
  reviewed: FileVersion | undefined;
  later: FileVersion[];
} {
  const at = versions.findLastIndex(({ accepted, writer }) => accepted === true || writer === 'baseline');
  return { reviewed: versions[at], later: versions.slice(at + 1) };
}

/** The versions that a review needs: the file as it is, and as it was before its first unreviewed change. */
function neededForReview(versions: readonly FileVersion[]): FileVersion[] {
  const { reviewed, later } = sinceReview(versions);
  const first = later.findIndex(needsReview);
  const last = versions.at(-1);
  if (first < 0) return last?.hash ? [last] : [];
  return [later[first - 1] ?? reviewed, later[first], last].filter((version) => version !== undefined);
}
