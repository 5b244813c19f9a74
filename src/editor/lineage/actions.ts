// The actions for clicks in the lineage panel. All are read-only.
import * as vscode from 'vscode';
import type { Place } from '../../audit/report';
import { openLine } from '../open-line';
import { pointerTo } from '../selection';
import type { StatementSubject, Subject } from '../subject';
import type { ClickAction } from './sketch';

function run(command: string, ...args: unknown[]): ClickAction {
  return () => vscode.commands.executeCommand(`memblame.${command}`, ...args);
}

/** With no place, or no transcript, this shows what was searched. */
export function showPlace(subject: StatementSubject, place: Place | null): ClickAction {
  return run('showPlace', subject, place);
}

export function showWords(place: Place, words: string): ClickAction {
  return run('showWords', place, words);
}

/** Without a subject, this shows every write. */
export function showLineage(subject?: Subject): ClickAction {
  return run('showLineage', subject ? pointerTo(subject) : {});
}

/** Opens the file in the other column, so that the panel stays visible. */
export function showLine(path: string, line: number): ClickAction {
  return () => {
    const { One, Beside } = vscode.ViewColumn;
    const isFirst = vscode.window.tabGroups.activeTabGroup.viewColumn === One;
    return openLine(path, line, { viewColumn: isFirst ? Beside : One });
  };
}
