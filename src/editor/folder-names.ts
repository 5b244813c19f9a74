import { sep } from 'node:path';
import * as vscode from 'vscode';

/** A workspace folder's name. Where two share one, it gets as many parent folders as tell them apart. */
export function folderName(path: string): string | undefined {
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ name, uri }) => ({
    path: uri.fsPath,
    parts: [...uri.fsPath.split(sep).slice(0, -1), name],
  }));
  const own = folders.find((folder) => folder.path === path);
  if (!own) return undefined;
  for (let length = 1; length < own.parts.length; length++) {
    const name = own.parts.slice(-length).join('/');
    if (folders.every((other) => other === own || other.parts.slice(-length).join('/') !== name)) return name;
  }
  return path;
}
