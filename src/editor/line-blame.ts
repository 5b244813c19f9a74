import * as vscode from 'vscode';
import { blameOf } from './appearance';
import type { LiveAudit } from './live-audit';
import { label } from './plain-text';
import { showsLineBlame } from './settings';
import { hasNoBlame } from './subject';

/** Shows at the end of the cursor's line where its statement came from. */
export function registerLineBlame(audit: LiveAudit): vscode.Disposable {
  const decoration = vscode.window.createTextEditorDecorationType({
    after: { color: new vscode.ThemeColor('editorCodeLens.foreground'), margin: '0 0 0 3em' },
    rangeBehavior: vscode.DecorationRangeBehavior.OpenOpen,
  });
  let decorated: vscode.TextEditor | undefined;

  function update(): void {
    const editor = showsLineBlame() ? vscode.window.activeTextEditor : undefined;
    const found = editor && audit.snapshot?.statementAt(editor.document.uri, editor.selection.active);
    const subject = found && !hasNoBlame(found) ? found : undefined;
    if (!subject || editor !== decorated) decorated?.setDecorations(decoration, []);
    decorated = subject && editor;
    if (!editor || !subject) return;
    const { end } = editor.document.lineAt(editor.selection.active).range;
    const after = { contentText: label(blameOf(subject.statement)) };
    editor.setDecorations(decoration, [{ range: new vscode.Range(end, end), renderOptions: { after } }]);
  }

  return vscode.Disposable.from(
    decoration,
    audit.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.window.onDidChangeTextEditorSelection(update),
  );
}
