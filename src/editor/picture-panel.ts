import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { visible } from '../audit/summary';
import { masked } from '../language/secrets';
import { reportingFailure } from './notices';

interface Drawing {
  /** Plain data for the bundle's script. */
  readonly picture: object;
  /** What a click does, by the id that the script sends. */
  readonly actions: ReadonlyMap<number, () => unknown>;
}

/** One webview, drawn by the bundle in `dist/<name>`. Each drawing replaces the previous one. */
export class PicturePanel implements vscode.Disposable {
  readonly #bundle: vscode.Uri;
  #panel: vscode.WebviewPanel | undefined;
  #actions: Drawing['actions'] | undefined;

  constructor(
    extensionUri: vscode.Uri,
    private readonly name: string,
    private readonly title: string,
  ) {
    this.#bundle = vscode.Uri.joinPath(extensionUri, 'dist', name);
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
      `memblame.${this.name}`,
      this.title,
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
  #html(webview: vscode.Webview, picture: object): string {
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
function safeJson(picture: object): string {
  const shown = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? visible(masked(value).replaceAll('\r\n', '\n')) : value;
  return JSON.stringify(picture, shown).replaceAll('<', '\\u003c');
}
