import * as vscode from 'vscode';
import { causeOf } from '../history/refusal';
import { translate } from '../language/translatable';
import { currentScope, type LiveAudit } from './live-audit';
import { registerCommand } from './notices';
import { label } from './plain-text';
import type { WorkerClient } from './worker/protocol';

const MAX_LINE_LENGTH = 2000;

/** Logs why each store was or was not found, and what could not be read. A line is logged only when it is new. */
export function registerLog(audit: LiveAudit, worker: WorkerClient): vscode.Disposable {
  const channel = vscode.window.createOutputChannel('Memblame', { log: true });
  let explained = '';
  let loggedProblems = new Set<string>();

  async function explain(): Promise<void> {
    const lines = await worker
      .call('reading.whyLocated', currentScope())
      .catch((error: unknown) => [causeOf(error)]);
    for (const line of lines) channel.info(label(line, MAX_LINE_LENGTH));
  }

  function update(): void {
    const report = audit.snapshot?.report;
    const gaps = (report?.gaps ?? []).map(
      ({ path, line, reason }) => `${path}${line ? `:${line}` : ''} ${translate(reason)}`,
    );
    const now = new Set(audit.problem ? [audit.problem, ...gaps] : gaps);
    for (const problem of now)
      if (!loggedProblems.has(problem)) channel.warn(label(problem, MAX_LINE_LENGTH));
    loggedProblems = now;
    const places =
      report && JSON.stringify([currentScope(), report.stores.map(({ path }) => path), report.notices]);
    if (!places || places === explained) return;
    explained = places;
    void explain();
  }

  return vscode.Disposable.from(
    channel,
    audit.onDidChange(update),
    registerCommand('showLog', () => channel.show()),
  );
}
