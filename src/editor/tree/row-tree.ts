import * as vscode from 'vscode';
import { keyed, treeItemOf, type Row } from './row';

/** A view that shows rows. */
export class RowTree implements vscode.Disposable {
  readonly view: vscode.TreeView<Row>;
  readonly #changed = new vscode.EventEmitter<void>();
  #rows: Row[] = [];
  #drawn = '';

  constructor(id: string, showCollapseAll: boolean) {
    this.view = vscode.window.createTreeView<Row>(id, {
      canSelectMany: true,
      showCollapseAll,
      treeDataProvider: {
        onDidChangeTreeData: this.#changed.event,
        getChildren: (row) => (row ? keyed(row.children?.() ?? [], row.key) : this.#rows),
        getTreeItem: treeItemOf,
        resolveTreeItem: (item, row) => Object.assign(item, { tooltip: row.tooltip?.() }),
      },
    });
  }

  /**
   * `content` stands for all that the rows' children and tooltips are made from. A redraw closes an open tooltip
   * and makes a click on the old row miss, so one that changes nothing is skipped.
   */
  draw(rows: readonly Row[], content: string | undefined): void {
    const drawing = JSON.stringify([rows.map(({ title, description }) => [title, description]), content]);
    if (drawing === this.#drawn) return;
    this.#drawn = drawing;
    this.#rows = keyed(rows, '');
    this.#changed.fire();
  }

  dispose(): void {
    this.view.dispose();
    this.#changed.dispose();
  }
}
