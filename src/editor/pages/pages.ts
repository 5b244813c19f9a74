import { createHash } from 'node:crypto';
import * as vscode from 'vscode';
import { SOURCES } from '../appearance';
import type { Page, Style } from './page';

const SCHEME = 'memblame';
/** The manifest gives this language wrapping, and hides the line numbers, which are not the transcript's. */
const LANGUAGE = 'memblame-evidence';
/** Pages live only in memory. The oldest go first. */
const MAX_PAGES = 100;
/** How much of a wrapped line to bring into view after the first matching word. */
const PASSAGE_LENGTH = 120;
const EXPIRED = `${vscode.l10n.t('This page has expired. Open it again from the Memblame view.')}\n`;

const color = (id: string): vscode.ThemeColor => new vscode.ThemeColor(id);
const STYLES: Readonly<Record<Style, vscode.DecorationRenderOptions>> = {
  user: { fontWeight: 'bold', color: color(SOURCES.user.color) },
  tool_result: { fontWeight: 'bold', color: color(SOURCES.tool_result.color) },
  assistant: { fontWeight: 'bold' },
  unknown: { fontWeight: 'bold', color: color(SOURCES.unknown.color) },
  heading: { fontWeight: 'bold' },
  faint: { opacity: '0.7' },
  mark: {
    backgroundColor: color('editor.findMatchHighlightBackground'),
    outline: '1px dotted',
    outlineColor: color('contrastActiveBorder'),
    light: { outlineWidth: '0' },
  },
  target: {
    isWholeLine: true,
    // A selection's colour would hide the text in a high contrast theme.
    backgroundColor: color('editor.hoverHighlightBackground'),
    overviewRulerColor: color('focusBorder'),
  },
};

/** Shows pages as read-only documents. Being plain text, nothing in them can become markup. */
export class Pages implements vscode.Disposable {
  readonly #pages = new Map<string, Page>();
  readonly #styles = Object.entries(STYLES).map(
    ([style, options]) => [style, vscode.window.createTextEditorDecorationType(options)] as const,
  );
  readonly #registrations = vscode.Disposable.from(
    ...this.#styles.map(([, type]) => type),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => this.#pages.get(query)?.text ?? EXPIRED,
    }),
    vscode.languages.registerCodeLensProvider(
      { scheme: SCHEME },
      {
        provideCodeLenses: ({ uri }) =>
          this.#pages
            .get(uri.query)
            ?.lenses.map(
              ({ line, command }) => new vscode.CodeLens(new vscode.Range(line, 0, line, 0), command),
            ),
      },
    ),
    vscode.window.onDidChangeVisibleTextEditors((editors) =>
      editors.forEach((editor) => this.#decorate(editor)),
    ),
  );

  /** The URI is a hash of the content, so the same page opens in the same tab, and no tab shows outdated text. */
  add(title: string, page: Page): vscode.Uri {
    const id = createHash('sha256').update(JSON.stringify(page)).digest('hex').slice(0, 16);
    this.#pages.delete(id);
    this.#pages.set(id, page);
    for (const old of [...this.#pages.keys()].slice(0, -MAX_PAGES)) this.#pages.delete(old);
    return vscode.Uri.from({ scheme: SCHEME, path: `/${title}`, query: id });
  }

  async show(title: string, page: Page): Promise<void> {
    const viewColumn = columnForPages();
    const opened = await vscode.workspace.openTextDocument(this.add(title, page));
    const document = await vscode.languages.setTextDocumentLanguage(opened, LANGUAGE);
    const selection = new vscode.Range(page.focus, 0, page.focus, 0);
    const editor = await vscode.window.showTextDocument(document, { viewColumn, selection, preview: true });
    this.#decorate(editor);
    // Reveal the whole highlighted turn and the lenses above it, if they fit.
    const last = page.spans.findLast(({ style }) => style === 'target')?.line;
    if (last === undefined) return;
    const turn = new vscode.Range(Math.max(page.focus - 1, 0), 0, last, 0);
    editor.revealRange(turn, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    if (!page.passage) return;
    // If the turn does not fit, the matching words matter more than its first line.
    const { line, start, end } = page.passage;
    const passage = new vscode.Range(line, start, line, end + PASSAGE_LENGTH);
    editor.revealRange(passage, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  dispose(): void {
    this.#registrations.dispose();
  }

  #decorate(editor: vscode.TextEditor): void {
    const { scheme, query } = editor.document.uri;
    const page = scheme === SCHEME ? this.#pages.get(query) : undefined;
    if (!page) return;
    for (const [style, type] of this.#styles) {
      const spans = page.spans.filter((span) => span.style === style);
      editor.setDecorations(
        type,
        spans.map(({ line, start, end }) => new vscode.Range(line, start, line, end)),
      );
    }
  }
}

/** Pages open beside the memory file, so that both are visible, but never in a third column. */
function columnForPages(): vscode.ViewColumn {
  const showing = vscode.window.visibleTextEditors.find(({ document }) => document.uri.scheme === SCHEME);
  if (showing?.viewColumn) return showing.viewColumn;
  const { activeTab, viewColumn } = vscode.window.tabGroups.activeTabGroup;
  if (!activeTab) return vscode.ViewColumn.Active;
  return viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Beside : vscode.ViewColumn.One;
}
