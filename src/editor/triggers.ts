import * as vscode from 'vscode';
import type { LiveAudit } from './live-audit';
import { FolderWatch } from './watch';
import { watchedFor } from './watched-files';

/** Long enough to take a file and its index line as one change, short enough to feel immediate. */
const DISK_DELAY_MS = 60;
const TYPING_DELAY_MS = 150;
/** A busy session appends many times a second. */
const TRANSCRIPT_DELAY_MS = 200;
/** A write's transcript line comes when its tool call ends, and a shell command may run this long. */
const AWAIT_WRITE_MS = 10 * 60_000;
/** A subagent's transcript lies too deep to watch, so an unexplained change is also retried at these ages. */
const RETRY_AGES_MS = [400, 1500, 5000, 20_000, 60_000, AWAIT_WRITE_MS];

/** Looks again whenever the answer may have changed. With nothing happening, no timer is left running. */
export function registerTriggers(audit: LiveAudit): vscode.Disposable {
  const lookIn = new Alarm(() => void audit.refresh());
  const retry = new Alarm(() => void audit.refresh());
  const memory = new FolderWatch(() => lookIn.set(DISK_DELAY_MS));
  const transcripts = new FolderWatch(() => lookIn.set(TRANSCRIPT_DELAY_MS));
  const isMemory = ({ uri }: vscode.TextDocument): boolean => audit.snapshot?.fileAt(uri) !== undefined;

  function follow(): void {
    if (!audit.snapshot) return;
    const { report, review } = audit.snapshot;
    memory.set(watchedFor(audit.snapshot));

    const unexplained = review.changes.filter(({ writer }) => writer !== 'agent');
    const ages = unexplained.map(({ time }) => Date.now() - Date.parse(time));
    const age = Math.min(...ages);
    const next = RETRY_AGES_MS.find((at) => at > age);
    transcripts.set(next ? report.transcriptFolders.map((path) => ({ path, recursive: false })) : []);
    if (next) retry.set(next - age);
    else retry.dispose();
  }

  const refresh = (): Thenable<void> =>
    vscode.window.withProgress({ location: { viewId: 'memblame.entries' } }, () => audit.refresh());

  void refresh();
  return vscode.Disposable.from(
    audit.onDidChange(follow),
    vscode.commands.registerCommand('memblame.refresh', refresh),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (isMemory(document)) lookIn.set(TYPING_DELAY_MS);
    }),
    vscode.workspace.onDidCloseTextDocument((document) => {
      if (isMemory(document)) lookIn.set(TYPING_DELAY_MS);
    }),
    vscode.workspace.onDidSaveTextDocument((document) => {
      // These may move the store.
      if (/\/settings(\.local)?\.json$/.test(document.uri.path)) lookIn.set(0);
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(() => lookIn.set(0)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => lookIn.set(0)),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('memblame')) lookIn.set(0);
    }),
    // Covers what no watcher reports, such as a network drive, and keeps "3 days ago" true.
    vscode.window.onDidChangeWindowState(({ focused, active }) => {
      if (focused && active) lookIn.set(DISK_DELAY_MS);
    }),
    memory,
    transcripts,
    lookIn,
    retry,
  );
}

/** A timer that can be brought forward but never put off, so a stream of events cannot starve it. */
class Alarm {
  readonly #ring: () => void;
  #timer: NodeJS.Timeout | undefined;
  #due = Infinity;

  constructor(ring: () => void) {
    this.#ring = ring;
  }

  set(delay: number): void {
    if (Date.now() + delay >= this.#due) return;
    this.dispose();
    this.#due = Date.now() + delay;
    this.#timer = setTimeout(() => {
      this.dispose();
      this.#ring();
    }, delay);
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#due = Infinity;
  }
}
