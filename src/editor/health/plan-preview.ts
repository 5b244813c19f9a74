import * as vscode from 'vscode';
import { bytesOf, type FileChange } from '../../edits/plan';
import { masked } from '../../language/secrets';
import { setContext } from '../selection';

const SCHEME = 'memblame-tidy';

/** Shows what a plan would do to all its files in one read-only diff, which follows the plan as it changes. */
export class PlanPreview implements vscode.Disposable {
  readonly #title = vscode.l10n.t('Tidy Memory: proposed changes');
  readonly #changed = new vscode.EventEmitter<vscode.Uri>();
  readonly #registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    onDidChange: this.#changed.event,
    provideTextDocumentContent: ({ path, query }) => {
      const change = this.#files.get(path);
      const side = query === 'before' ? change?.before : change?.after;
      return masked(bytesOf(side ?? null)?.toString() ?? '');
    },
  });
  /** By the path of their address. */
  #files = new Map<string, FileChange>();
  /** Part of each address. The editor keeps a closed diff's texts for a while, and would mark the lines of that one. */
  #opened = 0;
  readonly #tabWatch = vscode.window.tabGroups.onDidChangeTabs(() =>
    setContext('tidyDiff', this.#isShowing()),
  );

  /** Without `reveal` it never takes the focus, and closes a diff whose list of files is out of date. */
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
    // Or the first click on a row would replace it.
    await vscode.commands.executeCommand('workbench.action.keepEditor');
  }

  dispose(): void {
    this.#registration.dispose();
    this.#changed.dispose();
    this.#tabWatch.dispose();
  }

  #sidesOf(path: string): vscode.Uri[] {
    const fragment = String(this.#opened);
    return ['before', 'after'].map((query) => vscode.Uri.from({ scheme: SCHEME, path, query, fragment }));
  }

  #isShowing(): boolean {
    return this.#tabs().some(({ isActive }) => isActive);
  }

  /** The API has no type for such a tab. The editor adds the number of files to its title. */
  #tabs(): vscode.Tab[] {
    return vscode.window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .filter(({ label }) => label.startsWith(this.#title));
  }
}
