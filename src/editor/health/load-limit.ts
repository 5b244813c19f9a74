import * as vscode from 'vscode';
import type { IndexLoad } from '../../memory/index-load';
import { joined } from '../appearance';
import { MARKDOWN_FILES } from '../lenses';
import type { LiveAudit } from '../live-audit';
import { openCommand } from '../open-line';
import { fullnessOf } from './wording';

/** Shows at the top of the index how full it is, draws a line at the load limit, and dims the text below it. */
export function registerLoadLimit(audit: LiveAudit): vscode.Disposable {
  const color = new vscode.ThemeColor('editorWarning.foreground');
  const cut = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    borderColor: color,
    borderStyle: 'dashed',
    borderWidth: '2px 0 0 0',
    overviewRulerColor: color,
    overviewRulerLane: vscode.OverviewRulerLane.Full,
  });
  const unloaded = vscode.window.createTextEditorDecorationType({ opacity: '0.55' });
  const decorated = new WeakSet<vscode.TextEditor>();

  function loadOf({ uri }: vscode.TextDocument): IndexLoad | undefined {
    const { store, file } = audit.snapshot?.fileAt(uri) ?? {};
    return store?.index?.file === file ? store?.index : undefined;
  }

  function draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const cutAt = loadOf(editor.document)?.cutAt;
      if (cutAt) decorated.add(editor);
      if (!decorated.has(editor)) continue;
      const until = (end: number): vscode.Range[] => (cutAt ? [new vscode.Range(cutAt - 1, 0, end, 0)] : []);
      editor.setDecorations(cut, until((cutAt ?? 1) - 1));
      editor.setDecorations(unloaded, until(editor.document.lineCount));
    }
  }

  return vscode.Disposable.from(
    cut,
    unloaded,
    audit.onDidChange(draw),
    vscode.window.onDidChangeVisibleTextEditors(draw),
    vscode.languages.registerCodeLensProvider(MARKDOWN_FILES, {
      onDidChangeCodeLenses: audit.onDidChange,
      async provideCodeLenses(document) {
        await audit.caughtUpWith(document);
        const load = loadOf(document);
        const top = new vscode.Range(0, 0, 0, 0);
        return load ? gaugeOf(load, document.uri.fsPath).map((it) => new vscode.CodeLens(top, it)) : [];
      },
    }),
  );
}

function gaugeOf(load: IndexLoad, path: string): vscode.Command[] {
  const { lines, maxLines, characters, maxCharacters, cutAt } = load;
  const number = (count: number): string => count.toLocaleString(vscode.env.language);
  const size =
    characters / maxCharacters > lines / maxLines
      ? vscode.l10n.t('{0} of {1} characters', number(characters), number(maxCharacters))
      : vscode.l10n.t('{0} of {1} lines', number(lines), number(maxLines));
  const tooltip = vscode.l10n.t(
    'The agent loads the first {0} lines or {1} characters of this file.',
    number(maxLines),
    number(maxCharacters),
  );
  const gauge = { title: `$(dashboard)\u00A0${joined(fullnessOf(load), size)}`, command: '', tooltip };
  if (cutAt === null) return [gauge];
  return [
    gauge,
    { ...openCommand(path, cutAt), title: vscode.l10n.t('Go to the load limit') },
    { title: vscode.l10n.t('Tidy Memory'), command: 'memblame.tidy' },
  ];
}
