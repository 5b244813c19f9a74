import * as vscode from 'vscode';
import type { LostNote } from '../audit/changes/review';
import type { StoredFile } from '../edits/plan';
import { Refusal } from '../history/refusal';
import type { Target } from '../proposals/targets';
import type { LockTarget } from '../protection/locking';
import type { LiveAudit } from './live-audit';
import { findingsOf, isBrokenLock, subjectOf, targetOf, type Subject } from './subject';
import type { ShownChange } from './worker/review-jobs';

/** What a lens, a link, a quick fix or a row of the tree hands to a command. */
export interface Pointer {
  readonly target?: Target | undefined;
  /** The paths of whole stores. */
  readonly stores?: readonly string[] | undefined;
  readonly file?: StoredFile | undefined;
  /** A version of `file`. */
  readonly hash?: string | undefined;
  readonly changes?: readonly ShownChange[] | undefined;
  readonly lost?: readonly LostNote[] | undefined;
  /** Unlike `lost`, it also has the notes that cannot be restored. */
  readonly dismissible?: readonly LostNote[] | undefined;
  readonly lock?: LockTarget | undefined;
}

export function pointerTo(subject: Subject): Pointer {
  return { target: targetOf(subject) };
}

/**
 * A command's arguments. The palette and keys pass none. The tree passes the clicked row, and then the
 * selected rows.
 */
export type CommandArgs = [
  pointer?: Pointer | undefined,
  selection?: readonly (Pointer | undefined)[] | undefined,
];

/** The targets of a command. From the palette, the target is the text under the cursor. */
export function chosenTargets(audit: LiveAudit, args: CommandArgs, wholeEntry = false): Target[] {
  if (args.length === 0) {
    const subject = underCursor(audit, wholeEntry);
    if (!subject) throw new Refusal(vscode.l10n.t('Put the cursor on a statement in a memory file first.'));
    return [targetOf(subject)];
  }
  return chosenRows(args).flatMap(({ target }) => target ?? []);
}

/**
 * The rows that a command acts on. `inEditor` is used from the palette, and from an editor's title bar, which
 * passes a URI.
 */
export function chosenRows(args: CommandArgs, inEditor?: Pointer): Pointer[] {
  const [pointer, selection] = args;
  if (args.length === 0 || pointer instanceof vscode.Uri) return inEditor ? [inEditor] : [];
  return (selection ?? [pointer]).map((row) => {
    // The editor passes undefined for a row that is clicked during a redraw. Do not act on anything else instead.
    if (!row)
      throw new Refusal(vscode.l10n.t('The view was being redrawn, so nothing was done. Click again.'));
    return row;
  });
}

/** The subject of a read-only command. A cursor between statements selects the entry around it. */
export function chosenSubject(audit: LiveAudit, args: CommandArgs): Subject {
  const near = args.length === 0 && nearCursor(audit);
  if (near) return near;
  const [target] = chosenTargets(audit, args.length === 0 ? [] : [args[0]]);
  const subject = target && subjectOf(audit.snapshot?.report.stores ?? [], target);
  if (!subject) throw new Refusal(vscode.l10n.t('That text has changed since it was shown.'));
  return subject;
}

/** Lets the palette offer commands on the cursor only where they apply. */
export function registerCursorContext(audit: LiveAudit): vscode.Disposable {
  const update = (): void => {
    const uri = vscode.window.activeTextEditor?.document.uri;
    setContext('inMemoryFile', Boolean(uri && audit.snapshot?.fileAt(uri)));
    const subject = underCursor(audit, true);
    const isBroken = subject && findingsOf(subject).some(isBrokenLock);
    setContext('lock', !subject ? '' : isBroken ? 'broken' : subject.entry.locked ? 'locked' : 'open');
  };
  return vscode.Disposable.from(
    audit.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.window.onDidChangeTextEditorSelection(update),
  );
}

const context = new Map<string, string | boolean>();

export function setContext(key: string, value: string | boolean): void {
  if (context.get(key) === value) return;
  context.set(key, value);
  void vscode.commands.executeCommand('setContext', `memblame.${key}`, value);
}

export function nearCursor(audit: LiveAudit): Subject | undefined {
  return underCursor(audit, false) ?? underCursor(audit, true);
}

export function underCursor({ snapshot }: LiveAudit, wholeEntry: boolean): Subject | undefined {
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
