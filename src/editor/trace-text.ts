import * as vscode from 'vscode';
import type { LongJobs } from './long-jobs';
import { currentScope } from './live-audit';
import { registerCommand } from './notices';
import { tracePage } from './pages/trace-page';
import type { Pages } from './pages/pages';
import { auditSettings } from './settings';

/** Longer clipboard text is probably a file or a log, so it is not offered for tracing. */
const MAX_OFFERED_LENGTH = 500;

interface Dependencies {
  readonly jobs: LongJobs;
  readonly pages: Pages;
}

/** Registers Trace Text. The command reads every session, so it runs only on request. */
export function registerTraceText({ jobs, pages }: Dependencies): vscode.Disposable {
  let latestRequest = 0;

  async function traceText(): Promise<void> {
    const text = selectedText() || (await askForText());
    if (!text?.trim()) return;
    const request = ++latestRequest;
    const traced = await jobs.run(vscode.l10n.t('Searching the transcripts'), (worker) =>
      worker.call('reading.trace', { ...currentScope(), settings: auditSettings() }, text),
    );
    if (traced && request === latestRequest)
      await pages.show(vscode.l10n.t('Trace'), tracePage(text, traced));
  }

  return registerCommand('traceText', traceText);
}

function selectedText(): string | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.getText(editor.selection).trim();
}

/** The input box opens without waiting for the clipboard, because a browser asks for permission first. */
function askForText(): Promise<string | undefined> {
  const box = vscode.window.createInputBox();
  box.title = vscode.l10n.t('Trace Text');
  box.prompt = vscode.l10n.t('Find where this text first appeared.');
  box.placeholder = vscode.l10n.t('Words that the agent quoted, or a marker string');
  box.show();
  void vscode.env.clipboard.readText().then((copied) => {
    if (box.value !== '' || copied.length > MAX_OFFERED_LENGTH) return;
    // The input box has one line, and a trace treats `\n` as a line break.
    box.value = copied.trim().replace(/\r?\n/g, '\\n');
    box.valueSelection = [0, box.value.length];
  });
  return new Promise<string | undefined>((resolve) => {
    box.onDidAccept(() => resolve(box.value));
    box.onDidHide(() => resolve(undefined));
  }).finally(() => box.dispose());
}
