import { basename, dirname, join } from 'node:path';
import type * as vscode from 'vscode';
import type { Entry, Finding, Report, Store } from '../audit/report';
import { realPath } from '../transcript/disk';
import { statementsOf, type StatementSubject } from './subject';
import type { Change } from './worker/changes';

export interface MemoryFile {
  readonly store: Store;
  /** As the report spells it. */
  readonly path: string;
  readonly entries: readonly Entry[];
  readonly findings: Store['findings'];
}

/** One audit, with the look-ups that the editor's surfaces need. */
export class Snapshot {
  readonly report: Report;
  readonly changes: readonly Change[];
  readonly #stores: readonly { readonly store: Store; readonly prefix: string }[];

  constructor(report: Report, changes: readonly Change[]) {
    this.report = report;
    this.changes = changes;
    this.#stores = report.stores.map((store) => ({
      store,
      prefix: folded(join(realPath(store.path), '/')),
    }));
  }

  /** Every folder where memory is or could be. */
  get folders(): string[] {
    return [...this.report.looked, ...this.report.stores.map(({ path }) => path)];
  }

  /** The index is not an entry to the person. */
  get entryCount(): number {
    return this.report.stores.flatMap(({ entries }) => entries).filter(({ kind }) => kind !== 'index').length;
  }

  get findings(): Finding[] {
    return this.report.stores.flatMap((store) => [
      ...statementsOf(store).flatMap(({ statement }) => statement.findings),
      ...store.findings,
    ]);
  }

  /** Any Markdown file inside a store, even an empty one, by whichever symbolic link it was opened. */
  fileAt(uri: vscode.Uri): MemoryFile | undefined {
    if (uri.scheme !== 'file' || !/\.md$/i.test(uri.path)) return undefined;
    const path = join(realPath(dirname(uri.fsPath)), basename(uri.fsPath));
    const folder = this.#stores.find(({ prefix }) => folded(path).startsWith(prefix));
    if (!folder) return undefined;
    const { store, prefix } = folder;
    const file = path.slice(prefix.length).split(/[\\/]/).join('/');
    return {
      store,
      path: join(store.path, file),
      entries: store.entries.filter((entry) => entry.file === file),
      findings: store.findings.filter((finding) => finding.file === file),
    };
  }

  statementAt(uri: vscode.Uri, position: vscode.Position): StatementSubject | undefined {
    const file = this.fileAt(uri);
    const line = position.line + 1;
    const subjects = file ? statementsOf(file.store, file.entries) : [];
    // The last, since a list item's lines may enclose those of its sub-list.
    return subjects.findLast(({ statement }) => statement.line <= line && line <= statement.endLine);
  }
}

/** The editor spells a drive letter in lower case, and Node in upper. */
function folded(path: string): string {
  return path.replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
}
