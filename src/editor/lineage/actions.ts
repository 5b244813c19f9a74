// What a click in the panel can do. All of it only shows.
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

/** With no subject, every write. */
export function showLineage(subject?: Subject): ClickAction {
  return run('showLineage', subject ? pointerTo(subject) : {});
}

/** In the other column, so that the picture stays in view. */
export function showLine(path: string, line: number): ClickAction {
  return () => {
    const { One, Beside } = vscode.ViewColumn;
    const isFirst = vscode.window.tabGroups.activeTabGroup.viewColumn === One;
    return openLine(path, line, { viewColumn: isFirst ? Beside : One });
  };
}
