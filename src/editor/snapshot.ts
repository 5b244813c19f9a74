import { basename, dirname, join, sep } from 'node:path';
import type * as vscode from 'vscode';
import { translate } from '../language/translatable';
import { matchesAny } from '../transcripts/globs';
import { type StoreLocation } from '../agents/agent';
import { countFlaggedNotes, withoutCopies } from '../audit/flagged-notes';
import type { Entry, Finding, Report, Store } from '../audit/report';
import type { StoredFile } from '../edits/plan';
import type { LostNote, Review } from '../audit/changes/review';
import { realPath } from '../transcripts/disk';
import { joined } from './appearance';
import { folderName } from './folder-names';
import { statementsOf, type StatementSubject } from './subject';
import type { WindowAudit } from './worker/window-state';

/** A file of memory, or an instruction file. */
export interface MemoryFile {
  readonly store: Store;
  /** Relative to the store, with `/`. */
  readonly file: string;
  /** The absolute path, spelled as in the report. */
  readonly path: string;
  readonly entries: readonly Entry[];
  readonly findings: Store['findings'];
}

interface Folder {
  readonly store: Store;
  readonly prefix: string;
  readonly globs: readonly string[] | undefined;
}

/** One audit, with the lookups that the views need. */
export class Snapshot implements WindowAudit {
  readonly report: Report;
  readonly review: Review;
  readonly lost: readonly LostNote[];
  readonly locations: readonly StoreLocation[];
  readonly layouts: WindowAudit['layouts'];
  readonly owners: WindowAudit['owners'];
  readonly hadMemory: boolean;
  readonly worthALook: readonly string[];
  readonly attention: WindowAudit['attention'];
  readonly inputs: WindowAudit['inputs'];
  readonly isGuarded: boolean;
  readonly stateProblem: string | null;
  /** Memory stores come first, because a store may be inside a folder of instruction files. */
  readonly #folders: readonly Folder[];
  /**
   * Caches real paths. Each keystroke in any file checks whether that file is memory, and must not wait for
   * the disk.
   */
  readonly #realFolders = new Map<string, string>();

  constructor(audit: WindowAudit) {
    this.report = audit.report;
    this.review = audit.review;
    this.lost = audit.lost;
    this.locations = audit.locations;
    this.layouts = audit.layouts;
    this.owners = audit.owners;
    this.hadMemory = audit.hadMemory;
    this.worthALook = audit.worthALook;
    this.attention = audit.attention;
    this.inputs = audit.inputs;
    this.isGuarded = audit.isGuarded;
    this.stateProblem = audit.stateProblem;
    this.#folders = audit.locations.map(({ agent = '', path, label, globs }) => {
      const empty: Store = {
        agent,
        path,
        label,
        kind: globs ? 'instructions' : 'memory',
        entries: [],
        findings: [],
      };
      const store = audit.report.stores.find((it) => it.path === path) ?? empty;
      const prefix = withLowerCaseDrive(join(realPath(path), '/'));
      return { store, prefix, globs: globs ?? audit.layouts[path]?.files };
    });
  }

  /** Every folder where memory or instruction files are, could be or were. */
  get folders(): string[] {
    const { report, review, locations } = this;
    const present = [...locations, ...report.stores].map(({ path }) => path);
    return [...new Set([...report.looked, ...present, ...review.changes.map(({ store }) => store)])];
  }

  get memory(): Store[] {
    return this.report.stores.filter(({ kind }) => kind === 'memory');
  }

  /** The number of entries, not counting the index. */
  get entryCount(): number {
    return this.memory.flatMap((store) => withoutCopies(store).entries).filter(({ kind }) => kind !== 'index')
      .length;
  }

  /** The notes with a warning that is not minor. */
  get flaggedCount(): number {
    return countFlaggedNotes(this.report.stores);
  }

  get findings(): Finding[] {
    return this.report.stores.flatMap((store) => [
      ...store.entries.flatMap(({ statements }) => statements.flatMap(({ findings }) => findings)),
      ...store.findings,
    ]);
  }

  /** One store needs no row of its own, unless the workspace has several folders that it could belong to. */
  needsStoreRows(stores: number): boolean {
    return stores > 1 || Object.keys(this.owners).length > 0;
  }

  /** The name of a store's agent, if several agents have memory here. */
  agentNameOf(store: string): string | undefined {
    const hasSeveral = new Set(this.memory.map(({ agent }) => agent)).size > 1;
    return hasSeveral ? this.locations.find(({ path }) => path === store)?.agentName : undefined;
  }

  /** A store's label, with its agent if there are several: two agents may name their stores after one project. */
  labelOf(store: string): string {
    const [label, agent] = [this.labelWithinAgent(store), this.agentNameOf(store)];
    return agent && !label.includes(agent) ? joined(agent, label) : label;
  }

  /** In a workspace of several folders, it starts with the name of the store's workspace folder. */
  labelWithinAgent(store: string): string {
    const location = this.locations.find(({ path }) => path === store);
    const label = translate(location?.label ?? basename(store));
    const folder = this.#folderNameOf(store);
    if (!folder) return label;
    // A project's own store is named after the project, so only a subagent's store adds its label.
    return location?.inWorkspace && !location.globs ? joined(folder, label) : folder;
  }

  /**
   * A file's display name. Several folders may each have a CLAUDE.md, so the name includes the folder unless
   * it is the workspace's only one.
   */
  nameOf({ store, file }: StoredFile): string {
    const at = this.locations.filter(({ globs }) => globs).findIndex(({ path }) => path === store);
    const folder =
      at >= 0 && (this.#folderNameOf(store) ?? ((at > 0 || this.needsStoreRows(1)) && basename(store)));
    return folder ? `${folder}/${file}` : file;
  }

  /** The memory or instruction file at a URI, even if it is empty, new, or opened through a symbolic link. */
  fileAt(uri: vscode.Uri): MemoryFile | undefined {
    if (uri.scheme !== 'file') return undefined;
    const path = this.#realPathOf(uri);
    for (const { store, prefix, globs } of this.#folders) {
      if (!path.startsWith(prefix)) continue;
      const file = path.slice(prefix.length).split(sep).join('/');
      if (globs ? matchesAny(globs, file) : /\.md$/i.test(file)) return fileIn(store, file);
    }
    return undefined;
  }

  /** The file at a URI, or all files under it if it is a folder. */
  filesUnder(uri: vscode.Uri): MemoryFile[] {
    const own = this.fileAt(uri);
    if (own || uri.scheme !== 'file') return own ? [own] : [];
    const folder = this.#realPathOf(uri) + sep;
    return this.#folders.flatMap(({ store, prefix }) =>
      [...new Set(store.entries.map(({ file }) => file))]
        .filter((file) => join(prefix, file).startsWith(folder))
        .map((file) => fileIn(store, file)),
    );
  }

  statementAt(uri: vscode.Uri, position: vscode.Position): StatementSubject | undefined {
    const file = this.fileAt(uri);
    const line = position.line + 1;
    const subjects = file ? statementsOf(file.store, file.entries) : [];
    // Take the last match, since a list item's lines may include those of its sub-list.
    return subjects.findLast(({ statement }) => statement.line <= line && line <= statement.endLine);
  }

  #folderNameOf(store: string): string | undefined {
    const owner = this.owners[store];
    return owner && folderName(owner);
  }

  #realPathOf({ fsPath }: vscode.Uri): string {
    const folder = dirname(fsPath);
    const real = this.#realFolders.get(folder) ?? realPath(folder);
    this.#realFolders.set(folder, real);
    return withLowerCaseDrive(join(real, basename(fsPath)));
  }
}

function fileIn(store: Store, file: string): MemoryFile {
  return {
    store,
    file,
    path: join(store.path, file),
    entries: store.entries.filter((entry) => entry.file === file),
    findings: store.findings.filter((finding) => finding.file === file),
  };
}

/** The editor spells a drive letter in lower case, and Node in upper. */
function withLowerCaseDrive(path: string): string {
  return path.replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
}
