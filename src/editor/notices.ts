import * as vscode from 'vscode';
import { causeOf } from '../history/refusal';
import { label } from './plain-text';

const MAX_LENGTH = 900;

/** A notification's buttons, by title. */
export type Actions = Readonly<Record<string, () => Promise<unknown>>>;

export function inform(message: string, actions: Actions = {}): void {
  act(vscode.window.showInformationMessage(label(message, MAX_LENGTH), ...Object.keys(actions)), actions);
}

export function warn(message: string, actions: Actions = {}): void {
  act(vscode.window.showWarningMessage(label(message, MAX_LENGTH), ...Object.keys(actions)), actions);
}

/**
 * Shows a failure as an escaped warning. The editor would render an uncaught error as markup, and it may
 * quote memory.
 */
export async function reportingFailure(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    warn(causeOf(error));
  }
}

export function registerCommand(name: string, run: (...args: never[]) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`memblame.${name}`, (...args: unknown[]) =>
    reportingFailure(() => run(...(args as never[]))),
  );
}

function act(choice: Thenable<string | undefined>, actions: Actions): void {
  void choice.then((title) => reportingFailure(() => title && actions[title]?.()));
}
