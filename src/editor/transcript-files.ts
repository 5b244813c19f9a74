import { stat } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { Place } from '../audit/report';
import type { WorkerClient } from './worker/protocol';

const SCHEME = 'memblame-transcript';
/** A larger file takes long to mask and to send to the editor. */
const MAX_OPENED_BYTES = 8 * 2 ** 20;
/** Enough of a raw line to tell it from its neighbours. */
const COMPARED_LENGTH = 200;

/** The editor gets a masked copy of a transcript and never the file, so no key can change it, even after a reload. */
export function registerTranscriptFiles(worker: WorkerClient): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ fsPath }) => worker.call('reading.transcript', fsPath),
  });
}

/** False if the file is too large or too damaged for the editor, or the editor counts its lines differently. */
export async function openTranscriptAt({ transcript, line }: Place, raw: string): Promise<boolean> {
  let document: vscode.TextDocument;
  try {
    const { size, mtimeMs } = await stat(transcript);
    if (size > MAX_OPENED_BYTES) return false;
    // The editor reads an address only once, so a transcript that has changed gets a new one.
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
