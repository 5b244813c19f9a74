import * as vscode from 'vscode';
import type { FileChange } from '../edits/plan';
import { reportingFailure } from './notices';
import type { PlanPreview } from './health/plan-preview';
import { treeItemOf, type Row } from './tree/row';

interface Options<ChecklistRow> {
  readonly viewId: string;
  readonly preview: PlanPreview;
  /** Undefined for a row with no checkbox. */
  readonly isTicked: (row: ChecklistRow) => boolean | undefined;
  /** What a row's item has besides the usual fields. */
  readonly extrasOf?: (row: ChecklistRow) => Pick<vscode.TreeItem, 'tooltip' | 'iconPath'>;
}

/** A view of rows with checkboxes, and a diff of what the ticked ones would do. */
export class Checklist<ChecklistRow extends Row> implements vscode.Disposable {
  readonly view: vscode.TreeView<ChecklistRow>;
  rows: ChecklistRow[] = [];
  readonly #changed = new vscode.EventEmitter<ChecklistRow[] | undefined>();
  readonly #preview: PlanPreview;
  #previewing = Promise.resolve();

  constructor({ viewId, preview, isTicked, extrasOf }: Options<ChecklistRow>) {
    const { Checked, Unchecked } = vscode.TreeItemCheckboxState;
    this.#preview = preview;
    this.view = vscode.window.createTreeView<ChecklistRow>(viewId, {
      manageCheckboxStateManually: true,
      treeDataProvider: {
        onDidChangeTreeData: this.#changed.event,
        getChildren: (row) => (row ? (row.children?.() as ChecklistRow[] | undefined) : this.rows),
        getTreeItem: (row) => {
          const ticked = isTicked(row);
          const checkboxState = ticked === undefined ? undefined : ticked ? Checked : Unchecked;
          return Object.assign(treeItemOf(row), { checkboxState }, extrasOf?.(row));
        },
        resolveTreeItem: (item, row) => Object.assign(item, { tooltip: row.tooltip?.() }),
      },
    });
  }

  /** Without `rows`, redraws all. */
  redraw(rows?: ChecklistRow[]): void {
    this.#changed.fire(rows);
  }

  /** Updates are queued, so that quick clicks cannot open two tabs or show an older choice last. */
  showDiff(ticked: number, reveal: boolean, files: () => Promise<readonly FileChange[]>): Promise<void> {
    this.view.description = vscode.l10n.t('{0} ticked', ticked);
    return (this.#previewing = this.#previewing.then(() =>
      reportingFailure(async () => this.#preview.show(await files(), reveal)),
    ));
  }

  dispose(): void {
    vscode.Disposable.from(this.#preview, this.#changed, this.view).dispose();
  }
}
