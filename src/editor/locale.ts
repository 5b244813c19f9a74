import * as vscode from 'vscode';
import { setSharedLocale } from '../transcripts/thread-locale';

/** Gives the editor's language to the core, in this thread and in every worker that it starts. */
export function shareLocale(): void {
  const { bundle } = vscode.l10n;
  // In a language with no translation, dates and lists stay in English, like the sentences around them.
  if (!bundle || Object.keys(bundle).length === 0) return;
  setSharedLocale({ language: vscode.env.language, bundle });
}
