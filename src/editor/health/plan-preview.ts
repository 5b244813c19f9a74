import * as vscode from 'vscode';
import { bytesOf, type FileChange } from '../../edits/plan';
import { masked } from '../../language/secrets';
import { setContext } from '../selection';

/** Shows what a plan would do to all its files in one read-only diff, which follows the plan as it changes. */
export class PlanPreview implements vscode.Disposable {
  readonly #title: string;
  readonly #scheme: string;
  readonly #changed = new vscode.EventEmitter<vscode.Uri>();
  readonly #registrations: vscode.Disposable;
  /** The plan's files, by the path of their URI. */
  #files = new Map<string, FileChange>();
  /**
   * Makes each diff's URIs unique. The editor caches a closed diff's text for a while, and would show its old
   * highlights.
   */
  #opened = 0;

  /** The context key `memblame.<name>Diff` tells whether the diff is the active editor. */
  constructor(name: string, title: string) {
    [this.#scheme, this.#title] = [`memblame-${name}`, title];
    this.#registrations = vscode.Disposable.from(
      this.#changed,
      vscode.workspace.registerTextDocumentContentProvider(this.#scheme, {
        onDidChange: this.#changed.event,
        provideTextDocumentContent: ({ path, query }) => {
          const change = this.#files.get(path);
          const side = query === 'before' ? change?.before : change?.after;
          return masked(bytesOf(side ?? null)?.toString() ?? '');
        },
      }),
      vscode.window.tabGroups.onDidChangeTabs(() => setContext(`${name}Diff`, this.#isShowing())),
    );
  }

  /**
   * Updates the diff. Without `reveal`, it never takes the focus, and only closes a diff whose file list has
   * changed.
   */
  async show(files: readonly FileChange[], reveal: boolean): Promise<void> {
    const listOf = (): string =>
      JSON.stringify([...this.#files].map(([path, { after }]) => [path, after === null]));
    const shown = listOf();
    const stores = [...new Set(files.map(({ store }) => store))];
    const folder = (store: string): string => (stores.length > 1 ? vscode.Uri.file(store).path : '');
    this.#files = new Map(files.map((change) => [`${folder(change.store)}/${change.file}`, change]));
    if (listOf() === shown && (!reveal || this.#isShowing())) {
      for (const uri of [...this.#files.keys()].flatMap((path) => this.#sidesOf(path)))
        this.#changed.fire(uri);
      return;
    }
    await vscode.window.tabGroups.close(this.#tabs(), true);
    if (!reveal || this.#files.size === 0) return;
    this.#opened++;
    const sides = [...this.#files].map(([path, { after }]) => {
      const [left, right] = this.#sidesOf(path);
      return [right, left, after === null ? undefined : right];
    });
    await vscode.commands.executeCommand('vscode.changes', this.#title, sides);
    // Pin the tab, or the first click on a row would replace it.
    await vscode.commands.executeCommand('workbench.action.keepEditor');
  }

  dispose(): void {
    this.#registrations.dispose();
  }

  #sidesOf(path: string): vscode.Uri[] {
    const fragment = String(this.#opened);
    return ['before', 'after'].map((query) =>
      vscode.Uri.from({ scheme: this.#scheme, path, query, fragment }),
    );
  }

  #isShowing(): boolean {
    return this.#tabs().some(({ isActive }) => isActive);
  }

  /**
   * Finds the diff's tabs by title, as the API has no type for them. The editor appends the number of files
   * to the title.
   */
  #tabs(): vscode.Tab[] {
    return vscode.window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .filter(({ label }) => label.startsWith(this.#title));
  }
}
