import { stat } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { Place } from '../audit/report';
import type { WorkerClient } from './worker/protocol';

const SCHEME = 'memblame-transcript';
/** A larger file takes long to mask and to send to the editor. */
const MAX_OPENED_BYTES = 8 * 2 ** 20;
/** How much of a raw line is compared, to check that the editor shows the right line. */
const COMPARED_LENGTH = 200;

/**
 * Gives the editor a masked, read-only copy of a transcript, so that typing cannot change the file, even
 * after a reload.
 */
export function registerTranscriptFiles(worker: WorkerClient): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ fsPath }) => worker.call('reading.transcript', fsPath),
  });
}

/**
 * Opens a transcript at a line. Returns false if the file is too large or damaged, or the editor numbers its
 * lines differently.
 */
export async function openTranscriptAt({ transcript, line }: Place, raw: string): Promise<boolean> {
  let document: vscode.TextDocument;
  try {
    const { size, mtimeMs } = await stat(transcript);
    if (size > MAX_OPENED_BYTES) return false;
    // The editor reads a URI only once, so a changed transcript needs a new URI.
    const uri = vscode.Uri.file(transcript).with({ scheme: SCHEME, query: `${size}-${mtimeMs}` });
    document = await vscode.workspace.openTextDocument(uri);
    if (!document.lineAt(line - 1).text.startsWith(raw.slice(0, COMPARED_LENGTH).trimEnd())) return false;
  } catch {
    return false;
  }
  const { start, end } = document.lineAt(line - 1).range;
  const editor = await vscode.window.showTextDocument(document, {
    selection: new vscode.Range(start, start),
  });
  editor.selection = new vscode.Selection(end, start);
  return true;
}
