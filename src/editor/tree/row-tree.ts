import * as vscode from 'vscode';
import { inSlices } from '../slices';
import { keyed, treeItemOf, type Row } from './row';

export interface TreeContent {
  readonly rows: readonly Row[];
  /** The data behind the rows' children and tooltips. Items are compared by identity, to decide whether to redraw. */
  readonly madeFrom: readonly unknown[];
  readonly message: string | undefined;
}

/** A view that shows rows. Until it is first drawn, the editor shows it as busy. */
export class RowTree implements vscode.Disposable {
  readonly view: vscode.TreeView<Row>;
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #items = new WeakMap<Row, vscode.TreeItem>();
  #rows: Row[] | Promise<Row[]>;
  #resolveFirstRows: ((rows: Row[]) => void) | undefined;
  #drawn: readonly unknown[] = [];

  constructor(id: string, showCollapseAll: boolean) {
    this.#rows = new Promise((resolve) => (this.#resolveFirstRows = resolve));
    this.view = vscode.window.createTreeView<Row>(id, {
      canSelectMany: true,
      showCollapseAll,
      treeDataProvider: {
        onDidChangeTreeData: this.#changed.event,
        getChildren: (row) => this.#prepared(row ? keyed(row.children?.() ?? [], row.key) : this.#rows),
        getTreeItem: (row) => this.#items.get(row) ?? treeItemOf(row),
        resolveTreeItem: (item, row) => Object.assign(item, { tooltip: row.tooltip?.() }),
      },
    });
  }

  /** A redraw closes an open tooltip and makes a click on the old row miss, so one that changes nothing is skipped. */
  draw({ rows, madeFrom, message }: TreeContent): void {
    // The editor delays the second of two updates by 200 ms. The message goes first, because it moves
    // the rows: if they moved just after they appeared, a click on Delete could hit the next entry.
    if ((message ?? '') !== (this.view.message ?? '')) this.view.message = message;
    const drawing = [
      rows.length,
      ...rows.flatMap(({ blame, title, description }) => [blame, title, description]),
      ...madeFrom,
    ];
    if (drawing.length !== this.#drawn.length || drawing.some((it, at) => it !== this.#drawn[at])) {
      this.#drawn = drawing;
      this.#rows = keyed(rows, '');
      if (this.#resolveFirstRows) this.#resolveFirstRows(this.#rows);
      else this.#changed.fire();
      this.#resolveFirstRows = undefined;
    }
  }

  dispose(): void {
    this.view.dispose();
    this.#changed.dispose();
  }

  /** The editor asks for all items in one go, which for a large store would block. */
  async #prepared(coming: Row[] | Promise<Row[]>): Promise<Row[]> {
    const rows = await coming;
    await inSlices(rows, (row) => this.#items.set(row, treeItemOf(row)));
    return rows;
  }
}
