import * as vscode from 'vscode';
import { Refusal } from '../history/refusal';
import type { Target } from '../proposals/targets';
import type { LiveAudit } from './live-audit';
import { subjectOf, targetOf, type Subject } from './subject';

/** What a lens, a link, a quick fix or a row of the tree hands to a command. */
export interface Pointer {
  readonly target?: Target | undefined;
}

export function pointerTo(subject: Subject): Pointer {
  return { target: targetOf(subject) };
}

/** A command's arguments: none from the palette or a key, and a second from a selection in the tree. */
export type Pointing = [
  pointer?: Pointer | undefined,
  selection?: readonly (Pointer | undefined)[] | undefined,
];

/** What a command was pointed at. From the palette, that is what lies under the cursor. */
export function chosenTargets(audit: LiveAudit, pointing: Pointing, wholeEntry = false): Target[] {
  if (pointing.length === 0) {
    const subject = underCursor(audit, wholeEntry);
    if (!subject) throw new Refusal('Put the cursor on a statement in a memory file first.');
    return [targetOf(subject)];
  }
  const [pointer, selection] = pointing;
  return (selection ?? [pointer]).flatMap((row) => {
    // The editor loses a row that is clicked during a redraw. Nothing else may be taken in its place.
    if (!row) throw new Refusal('The view was being redrawn, so nothing was done. Click again.');
    return row.target ?? [];
  });
}

export function chosenSubject(audit: LiveAudit, pointing: Pointing): Subject {
  const [target] = chosenTargets(audit, pointing.length === 0 ? [] : [pointing[0]]);
  const subject = target && subjectOf(audit.snapshot?.report.stores ?? [], target);
  if (!subject) throw new Refusal('That text has changed since it was shown.');
  return subject;
}

/** Lets the palette offer commands on the cursor only where they apply. */
export function registerCursorContext(audit: LiveAudit): vscode.Disposable {
  const update = (): void => {
    const uri = vscode.window.activeTextEditor?.document.uri;
    setContext('inMemoryFile', Boolean(uri && audit.snapshot?.fileAt(uri)));
  };
  return vscode.Disposable.from(audit.onDidChange(update), vscode.window.onDidChangeActiveTextEditor(update));
}

export function setContext(key: string, value: string | boolean): void {
  void vscode.commands.executeCommand('setContext', `memblame.${key}`, value);
}

function underCursor({ snapshot }: LiveAudit, wholeEntry: boolean): Subject | undefined {
  const editor = vscode.window.activeTextEditor;
  const file = editor && snapshot?.fileAt(editor.document.uri);
  if (!editor || !file) return undefined;
  const at = snapshot?.statementAt(editor.document.uri, editor.selection.active);
  if (!wholeEntry) return at;
  const line = editor.selection.active.line + 1;
  const entry =
    at?.entry.kind === 'index'
      ? file.store.entries.find((it) => at.statement.links.length === 1 && it.file === at.statement.links[0])
      : file.entries.find((it) => it.kind !== 'index' && it.line <= line && line <= it.endLine);
  return entry && { store: file.store, entry };
}
