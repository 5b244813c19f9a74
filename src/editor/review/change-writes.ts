import * as vscode from 'vscode';
import type { Change } from '../../audit/changes/review';
import { Refusal } from '../../history/refusal';
import type { LiveAudit } from '../live-audit';
import { registerCommand } from '../notices';
import { chosenRows, setContext, type Pointer, type CommandArgs } from '../selection';
import { statementsOf } from '../subject';
import type { Diffs } from './diffs';

/** Registers the command that opens the tool call behind a change's row or diff. */
export function registerChangeWrites(audit: LiveAudit, diffs: Diffs): vscode.Disposable {
  function changeAt(pointer: Pointer | undefined): Change | undefined {
    // The diff of an old version is not about the file's latest change.
    if (!pointer?.file || pointer.hash) return undefined;
    const { store, file } = pointer.file;
    const changes = audit.snapshot?.review[pointer.changes ? 'changes' : 'logged'];
    return changes?.find((change) => change.store === store && change.file === file);
  }

  function show([pointer]: CommandArgs): Thenable<unknown> {
    const change = changeAt(chosenRows(pointer ? [pointer] : [], diffs.active)[0]);
    if (!change?.written) throw new Refusal(vscode.l10n.t('That change has no write on record.'));
    const { written, added, removed } = change;
    const store = audit.snapshot?.report.stores.find(({ path }) => path === change.store);
    const subject = (store ? statementsOf(store) : []).find(
      ({ entry, statement }) =>
        entry.file === change.file &&
        statement.kind !== 'description' &&
        statement.written?.transcript === written.transcript &&
        statement.written.line === written.line,
    );
    // A statement's page also leads on to its evidence. A deletion leaves no statement.
    if (subject) return vscode.commands.executeCommand('memblame.showPlace', subject, written);
    const words = (added[0] ?? removed[0])?.text ?? change.file;
    return vscode.commands.executeCommand('memblame.showWords', written, words);
  }

  const update = (): void => setContext('diffHasWrite', Boolean(changeAt(diffs.active)?.written));
  return vscode.Disposable.from(
    audit.onDidChange(update),
    vscode.window.tabGroups.onDidChangeTabs(update),
    vscode.window.tabGroups.onDidChangeTabGroups(update),
    registerCommand('showChangeWrite', (...at: CommandArgs) => show(at)),
  );
}
