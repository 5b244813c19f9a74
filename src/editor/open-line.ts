import * as vscode from 'vscode';

/** Opens a file for editing, with the cursor on a 1-based line. */
export async function openLine(
  path: string,
  line: number,
  options: vscode.TextDocumentShowOptions = {},
): Promise<void> {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  await vscode.window.showTextDocument(vscode.Uri.file(path), { selection, ...options });
}

/** Uses the editor's own command, so that a tree row opens a preview on a click and pins it on a double click. */
export function openCommand(path: string, line: number): vscode.Command {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  return {
    command: 'vscode.open',
    title: vscode.l10n.t('Open'),
    arguments: [vscode.Uri.file(path), { selection }],
  };
}
