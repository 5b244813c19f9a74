import * as vscode from 'vscode';
import { bytesOf, type FileChange } from '../../edits/plan';
import { masked } from '../../language/secrets';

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

  /** Without `reveal` it never takes the focus, and closes a diff whose list of files is out of date. */
  async show(files: readonly FileChange[], reveal: boolean): Promise<void> {
    const listOf = (): string =>
      JSON.stringify([...this.#files].map(([path, { after }]) => [path, after === null]));
    const shown = listOf();
    const stores = [...new Set(files.map(({ store }) => store))];
    const folder = (store: string): string => (stores.length > 1 ? vscode.Uri.file(store).path : '');
    this.#files = new Map(files.map((change) => [`${folder(change.store)}/${change.file}`, change]));
    const sides = [...this.#files].map(([path, { after }]) => {
      const [left, right] = ['before', 'after'].map((query) =>
        vscode.Uri.from({ scheme: SCHEME, path, query }),
      );
      for (const uri of [left, right]) if (uri) this.#changed.fire(uri);
      return [right, left, after === null ? undefined : right];
    });
    if (listOf() === shown && (!reveal || this.#tabs().some(({ isActive }) => isActive))) return;
    await vscode.window.tabGroups.close(this.#tabs(), true);
    if (!reveal || sides.length === 0) return;
    await vscode.commands.executeCommand('vscode.changes', this.#title, sides);
    // Or the first click on a row would replace it.
    await vscode.commands.executeCommand('workbench.action.keepEditor');
  }

  dispose(): void {
    this.#registration.dispose();
    this.#changed.dispose();
  }

  /** The API has no type for such a tab. The editor adds the number of files to its title. */
  #tabs(): vscode.Tab[] {
    return vscode.window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .filter(({ label }) => label.startsWith(this.#title));
  }
}
