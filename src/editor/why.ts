// "Why does my agent do this?": one box for the question, and then a list of the likeliest causes.
import * as vscode from 'vscode';
import type { Loading } from '../audit/loading';
import { loadingLabel } from '../audit/loading-label';
import { Refusal } from '../history/refusal';
import { flagOf, joined, shortBlame, SOURCES } from './appearance';
import type { LiveAudit } from './live-audit';
import { registerCommand, reportingFailure } from './notices';
import { openLine } from './open-line';
import { label } from './plain-text';
import { pointerTo } from './selection';
import { RULE_TITLES } from './settings';
import type { Snapshot } from './snapshot';
import { isDeletable, pathOf, subjectOf, type StatementSubject } from './subject';
import type { WorkerClient } from './worker/protocol';

interface Choice extends vscode.QuickPickItem {
  /** Missing on the row that says that nothing was found. */
  readonly subject?: StatementSubject;
}

const TITLE = vscode.l10n.t('Why Does My Agent Do This?');
const EVIDENCE = {
  iconPath: new vscode.ThemeIcon('comment-discussion'),
  tooltip: vscode.l10n.t('Show Evidence'),
};
const DELETE = { iconPath: new vscode.ThemeIcon('trash'), tooltip: vscode.l10n.t('Delete Statement') };
const NOTHING: Choice = {
  label: vscode.l10n.t('No note or instruction line matches those words.'),
  detail: vscode.l10n.t('Press Enter to try again, with the name of the tool, file or command.'),
  alwaysShow: true,
};

export function registerWhy(audit: LiveAudit, worker: WorkerClient): vscode.Disposable {
  let question = '';

  async function ask(): Promise<void> {
    const answer = await vscode.window.showInputBox({
      title: TITLE,
      value: question,
      prompt: vscode.l10n.t('Say what it does, or will not do, in your own words.'),
      placeHolder: vscode.l10n.t('It won’t restart the server'),
    });
    if (!answer?.trim()) return;
    question = answer;
    const pick = vscode.window.createQuickPick<Choice>();
    let isOpen = true;
    pick.title = label(question);
    pick.placeholder = vscode.l10n.t('The likeliest causes, best first');
    pick.buttons = [vscode.QuickInputButtons.Back];
    pick.busy = true;
    const closeAnd = (work: () => unknown): void => {
      pick.hide();
      void reportingFailure(work);
    };
    pick.onDidHide(() => {
      isOpen = false;
      pick.dispose();
    });
    pick.onDidTriggerButton(() => closeAnd(ask));
    pick.onDidAccept(() => {
      const [choice] = pick.selectedItems;
      const subject = choice?.subject;
      if (choice) closeAnd(() => (subject ? openLine(pathOf(subject), subject.statement.line) : ask()));
    });
    pick.onDidTriggerItemButton(({ button, item: { subject } }) => {
      const command = button === DELETE ? 'memblame.deleteStatement' : 'memblame.showEvidence';
      if (subject) closeAnd(() => vscode.commands.executeCommand(command, pointerTo(subject)));
    });
    pick.show();
    const show = (choices: readonly Choice[]): void => {
      if (isOpen) [pick.items, pick.busy] = [choices.length > 0 ? choices : [NOTHING], false];
    };
    await choicesFor(question).then(show, (error: unknown) => {
      if (isOpen) pick.hide();
      throw error;
    });
  }

  async function choicesFor(text: string): Promise<Choice[]> {
    await (audit.snapshot ? audit.settled() : audit.refresh());
    const causes = await worker.call('reading.why', text);
    const { snapshot, problem } = audit;
    if (!snapshot) throw new Refusal(problem ?? vscode.l10n.t('Memory has not been read yet.'));
    return causes.flatMap(({ store, file, id, line, loading }) => {
      const subject = subjectOf(snapshot.report.stores, { store, file, statement: id, line });
      return subject?.statement
        ? choiceOf({ ...subject, statement: subject.statement }, loading, snapshot)
        : [];
    });
  }

  return registerCommand('why', ask);
}

/** The file comes last, since a long name is the least loss when the row is cut. */
function choiceOf(subject: StatementSubject, loading: Loading, snapshot: Snapshot): Choice {
  const { store, entry, statement } = subject;
  const { text, line, source, findings, written, basis } = statement;
  const [finding] = findings;
  const name = snapshot.nameOf({ store: store.path, file: entry.file });
  const isAmongOthers = store.kind === 'memory' && snapshot.memory.length > 1;
  return {
    label: `$(${(flagOf(findings) ?? SOURCES[source]).icon}) ${label(text.replaceAll('**', ''))}`,
    detail: label(
      joined(
        finding && RULE_TITLES[finding.rule],
        source === 'unknown' && !written ? vscode.l10n.t('source unknown') : shortBlame(source, written),
        loadingLabel(loading),
        isAmongOthers && snapshot.labelOf(store.path),
        `${name}:${line}`,
      ),
      400,
    ),
    buttons: [
      ...(written !== null || basis === 'prompts' ? [EVIDENCE] : []),
      ...(isDeletable(subject) ? [DELETE] : []),
    ],
    subject,
  };
}
