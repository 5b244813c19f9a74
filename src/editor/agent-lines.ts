import * as vscode from 'vscode';
import type { LiveAudit } from './live-audit';
import { statementsOf } from './subject';

/** Draws a bar beside the lines of an instruction file that an agent wrote, since people write there too. */
export function registerAgentLines(audit: LiveAudit): vscode.Disposable {
  const color = new vscode.ThemeColor('charts.purple');
  const decoration = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    borderColor: color,
    borderStyle: 'solid',
    borderWidth: '0 0 0 2px',
    backgroundColor: new vscode.ThemeColor('textBlockQuote.background'),
    overviewRulerColor: color,
    overviewRulerLane: vscode.OverviewRulerLane.Left,
  });
  const decorated = new WeakSet<vscode.TextEditor>();

  function update(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const file = audit.snapshot?.fileAt(editor.document.uri);
      const subjects = file?.store.kind === 'instructions' ? statementsOf(file.store, file.entries) : [];
      const ranges = subjects.flatMap(({ statement: { written, line, endLine } }) =>
        written ? new vscode.Range(line - 1, 0, endLine - 1, 0) : [],
      );
      if (ranges.length > 0) decorated.add(editor);
      if (decorated.has(editor)) editor.setDecorations(decoration, ranges);
    }
  }

  return vscode.Disposable.from(
    decoration,
    audit.onDidChange(update),
    vscode.window.onDidChangeVisibleTextEditors(update),
  );
}
