import * as vscode from 'vscode';
import { stampAt } from '../transcripts/stamp';
import type { LiveAudit } from './live-audit';
import { FolderWatch } from './watch';
import { watchedFor } from './watched-files';

/** Long enough to take a file and its index line as one change, short enough to feel immediate. */
const DISK_DELAY_MS = 60;
const TYPING_DELAY_MS = 150;
/**
 * A busy session appends many times a second. The delay grows with a change's age, because no transcript will
 * ever explain a change made by a script.
 */
const TRANSCRIPT_DELAY_MS = 100;
const DELAY_PER_AGE = 0.2;
/** A write's transcript line comes when its tool call ends, and a shell command may run this long. */
const AWAIT_WRITE_MS = 10 * 60_000;
/** A subagent's transcript lies too deep to watch, so an unexplained change is also retried at these ages. */
const RETRY_AGES_MS = [400, 1500, 5000, 20_000, 60_000, AWAIT_WRITE_MS];

/** Starts an audit whenever the result may have changed. No timer runs while nothing happens. */
export function registerTriggers(audit: LiveAudit): vscode.Disposable {
  const refreshUnlessStopped = (): void => void (audit.isStopped || audit.refresh());
  const [auditTimer, retryTimer] = [new Alarm(refreshUnlessStopped), new Alarm(refreshUnlessStopped)];
  let unexplainedSince = 0;
  const memory = new FolderWatch(() => auditTimer.set(DISK_DELAY_MS));
  const inputs = new FolderWatch(() => void audit.settled().then(checkInputs));
  const transcripts = new FolderWatch(() =>
    retryTimer.set(Math.max(TRANSCRIPT_DELAY_MS, (Date.now() - unexplainedSince) * DELAY_PER_AGE)),
  );
  const isMemory = ({ uri }: vscode.TextDocument): boolean => audit.snapshot?.fileAt(uri) !== undefined;

  /** Compares file stamps, so that an audit's own writes to the history do not trigger another audit. */
  function checkInputs(): void {
    if (audit.snapshot?.inputs.some(({ path, stamp }) => stampAt(path) !== stamp))
      auditTimer.set(DISK_DELAY_MS);
  }

  function updateWatches(): void {
    if (!audit.snapshot) return;
    const { report, review } = audit.snapshot;
    memory.set(watchedFor(audit.snapshot));
    inputs.set(audit.snapshot.inputs.map(({ path }) => ({ path, recursive: false })));

    const unexplained = review.changes.filter(({ writer }) => writer !== 'agent');
    unexplainedSince = unexplained.reduce((latest, { time }) => Math.max(latest, Date.parse(time)), 0);
    const age = Date.now() - unexplainedSince;
    const next = RETRY_AGES_MS.find((at) => at > age);
    transcripts.set(next ? report.transcriptFolders.map((path) => ({ path, recursive: false })) : []);
    if (next) retryTimer.set(next - age);
    else retryTimer.dispose();
  }

  const refresh = (): Thenable<void> =>
    vscode.window.withProgress({ location: { viewId: 'memblame.entries' } }, () => audit.refresh());

  // Start the first audit, and with it the worker, after activation has finished.
  auditTimer.set(0);
  return vscode.Disposable.from(
    audit.onDidChange(updateWatches),
    vscode.commands.registerCommand('memblame.refresh', refresh),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (isMemory(document)) auditTimer.set(TYPING_DELAY_MS);
    }),
    vscode.workspace.onDidCloseTextDocument((document) => {
      if (isMemory(document)) auditTimer.set(TYPING_DELAY_MS);
    }),
    vscode.workspace.onDidSaveTextDocument((document) => {
      // These settings files may move the store.
      if (/\/settings(\.local)?\.json$/.test(document.uri.path)) auditTimer.set(0);
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(() => audit.refresh()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => auditTimer.set(0)),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('memblame')) void audit.refresh();
    }),
    // Covers what no watcher reports, such as a network drive, and keeps "3 days ago" true.
    vscode.window.onDidChangeWindowState(({ focused, active }) => {
      if (focused && active) auditTimer.set(DISK_DELAY_MS);
    }),
    memory,
    inputs,
    transcripts,
    auditTimer,
    retryTimer,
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
