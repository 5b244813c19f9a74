import * as vscode from 'vscode';
import { label } from '../plain-text';
import type { Pointer } from '../selection';

/** What a row allows. The manifest's menus test for these words. */
export type Ability =
  | 'written'
  | 'traced'
  | 'askable'
  | 'answered'
  | 'keepable'
  | 'kept'
  | 'deletable'
  | 'recorded'
  | 'restorable'
  | 'dismissible'
  | 'unreviewed'
  | 'lockable'
  | 'locked'
  | 'broken';

/** A row of the tree. Its title and description are not yet escaped. */
export interface Row extends Pointer {
  /** Keeps a row open and selected from one audit to the next. It need only differ among siblings. */
  readonly key: string;
  /** The source and transcript line. They come first, as in `git blame`, so that a long title cannot hide them. */
  readonly blame?: string | undefined;
  readonly title: string;
  readonly description?: string;
  readonly icon: { readonly icon: string; readonly color?: string };
  /** What the icon says, for a screen reader. */
  readonly accessibleName?: string | undefined;
  readonly tooltip?: () => vscode.MarkdownString | string;
  readonly command?: vscode.Command;
  readonly abilities?: readonly (Ability | false)[];
  readonly children?: () => Row[];
  readonly expanded?: boolean;
}

/** Gives each row a key that is unique in the whole tree, even where two statements have the same text. */
export function keyed(rows: readonly Row[], parent: string): Row[] {
  const seen = new Map<string, number>();
  return rows.map((row) => {
    const count = seen.get(row.key) ?? 0;
    seen.set(row.key, count + 1);
    return { ...row, key: `${parent}/${row.key}#${count}` };
  });
}

export function treeItemOf(row: Row): vscode.TreeItem {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const title = label(row.title);
  const item = new vscode.TreeItem(
    row.blame ? `${row.blame} │ ${title}` : title,
    !row.children ? None : row.expanded ? Expanded : Collapsed,
  );
  const { icon, color } = row.icon;
  item.id = row.key;
  item.description = label(row.description ?? '', 300);
  item.iconPath = new vscode.ThemeIcon(icon, color ? new vscode.ThemeColor(color) : undefined);
  item.command = row.command;
  item.contextValue = row.abilities?.filter(Boolean).join(' ');
  item.accessibilityInformation = {
    label: [title, row.accessibleName, row.blame, item.description].filter(Boolean).join(', '),
  };
  return item;
}
