import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { markdownOf } from '../audit/markdown';
import type { LiveAudit } from './live-audit';
import { inform, registerCommand } from './notices';
import { chosenSubject, type CommandArgs } from './selection';

/** Registers Copy as Markdown. If an entry has findings, only the flagged statements are copied. */
export function registerCopyAsMarkdown(audit: LiveAudit): vscode.Disposable {
  return registerCommand('copyAsMarkdown', async (...at: CommandArgs) => {
    const { store, entry, statement } = chosenSubject(audit, at);
    const flagged = entry.statements.filter(({ findings }) => findings.length > 0);
    const statements = statement ? [statement] : flagged.length > 0 ? flagged : entry.statements;
    const chosen = { ...store, findings: [], entries: [{ ...entry, statements }] };
    await vscode.env.clipboard.writeText(markdownOf([chosen], homedir()));
    inform(
      vscode.l10n.t('Copied, with secrets masked. It may quote your prompts, so read it before you post it.'),
    );
  });
}
