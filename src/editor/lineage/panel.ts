import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { visible } from '../../audit/summary';
import { masked } from '../../language/secrets';
import { reportingFailure } from '../notices';
import type { Picture } from './picture';
import type { Drawing } from './sketch';

/** The lineage webview. There is only one, and each drawing replaces the previous one. */
export class LineagePanel implements vscode.Disposable {
  readonly #bundle: vscode.Uri;
  #panel: vscode.WebviewPanel | undefined;
  #actions: Drawing['actions'] | undefined;

  constructor(extensionUri: vscode.Uri) {
    this.#bundle = vscode.Uri.joinPath(extensionUri, 'dist', 'lineage');
  }

  show({ picture, actions }: Drawing): void {
    this.#panel?.reveal();
    this.#panel ??= this.#create();
    this.#actions = actions;
    this.#panel.webview.html = this.#html(this.#panel.webview, picture);
  }

  dispose(): void {
    this.#panel?.dispose();
  }

  #create(): vscode.WebviewPanel {
    const { activeTab, viewColumn } = vscode.window.tabGroups.activeTabGroup;
    const { One, Beside, Active } = vscode.ViewColumn;
    const panel = vscode.window.createWebviewPanel(
      'memblame.lineage',
      vscode.l10n.t('Lineage'),
      activeTab && viewColumn === One ? Beside : Active,
      {
        enableScripts: true,
        enableForms: false,
        enableFindWidget: true,
        retainContextWhenHidden: true,
        localResourceRoots: [this.#bundle],
      },
    );
    panel.webview.onDidReceiveMessage((id: number) => reportingFailure(() => this.#actions?.get(id)?.()));
    panel.onDidDispose(() => (this.#panel = this.#actions = undefined));
    return panel;
  }

  /** The picture is embedded in the HTML, so that it survives when the editor reloads the frame. */
  #html(webview: vscode.Webview, picture: Picture): string {
    const nonce = randomUUID();
    const address = (file: string): string =>
      webview.asWebviewUri(vscode.Uri.joinPath(this.#bundle, file)).toString();
    return `<!doctype html>
<html lang="${vscode.env.language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
<link rel="stylesheet" href="${address('style.css')}">
</head>
<body>
<script id="picture" type="application/json">${safeJson(picture)}</script>
<script nonce="${nonce}" src="${address('main.js')}"></script>
</body>
</html>`;
  }
}

/** JSON with no secret, no hidden character, and no `<` that could end its element. */
function safeJson(picture: Picture): string {
  const shown = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? visible(masked(value).replaceAll('\r\n', '\n')) : value;
  return JSON.stringify(picture, shown).replaceAll('<', '\\u003c');
}
