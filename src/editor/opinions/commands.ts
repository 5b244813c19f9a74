import * as vscode from 'vscode';
import type { Extent, Selection } from '../../audit/consultation';
import type { Statement } from '../../audit/report';
import { Refusal } from '../../history/refusal';
import type { LiveAudit } from '../live-audit';
import { inform, registerCommand, warn, type Actions } from '../notices';
import { chosenRows, chosenSubject, type CommandArgs } from '../selection';
import type { WorkerClient } from '../worker/protocol';
import { Consent } from './consent';
import { pickModel, saveModel } from './models';
import { registerNewWrites } from './new-writes';
import { describeRun } from './run-summary';
import { Runs, type Run, type RunDependencies } from './runs';

interface Dependencies extends Omit<RunDependencies, 'consent'> {
  readonly worker: WorkerClient;
  readonly context: vscode.ExtensionContext;
}

export function registerOpinions({ audit, worker, jobs, pages, context }: Dependencies): vscode.Disposable {
  const consent = new Consent(context);
  const runs = new Runs({ audit, jobs, pages, consent });

  async function ask(selection: Selection): Promise<void> {
    const before = statementsIn(audit, selection);
    const run = await runs.start(selection);
    if (run) report(run, selection, before);
  }

  async function chooseModel(): Promise<void> {
    const model = await pickModel();
    if (model) await saveModel(model);
  }

  async function discard({ statements }: Selection): Promise<void> {
    const count = await worker.call('opinions.discard', statements);
    await audit.refresh();
    if (count === 0)
      inform(
        vscode.l10n.t(
          'There is no answer to discard. A summary may show that of the statement that it restates.',
        ),
      );
  }

  function report({ extent, outcome }: Run, selection: Selection, before: readonly Statement[]): void {
    const actions: Actions =
      extent.settled > 0
        ? { [vscode.l10n.t('Ask About the Rest')]: () => ask({ ...selection, all: true }) }
        : {};
    if (!outcome) {
      inform(whyNothing(extent), actions);
      return;
    }
    const after = statementsIn(audit, selection);
    const message = describeRun(extent, outcome, before, after);
    const isSingle = extent.statements === 1 && after.filter(({ opinion }) => opinion).length === 1;
    // A notification with a button is shown in full.
    const more = {
      ...(outcome.kept < extent.questions && { [vscode.l10n.t('Ask Again')]: () => ask(selection) }),
      ...(isSingle && { [vscode.l10n.t('Discard')]: () => discard(selection) }),
    };
    if (outcome.failure === null) inform(message, { ...more, ...actions });
    else warn(message, { [vscode.l10n.t('Choose Another Model…')]: chooseModel });
  }

  return vscode.Disposable.from(
    runs,
    registerNewWrites({ audit, runs, consent, ask }),
    registerCommand('getSecondOpinion', (...at: CommandArgs) => ask(selectionAt(audit, at))),
    registerCommand('getSecondOpinionOnAll', () => ask({ all: false })),
    registerCommand('discardSecondOpinion', (...at: CommandArgs) => discard(selectionAt(audit, at))),
    registerCommand('discardAllSecondOpinions', async () => {
      const question = vscode.l10n.t('Discard every second opinion on this workspace’s memory?');
      if (await vscode.window.showWarningMessage(question, { modal: true }, vscode.l10n.t('Discard')))
        await discard({ all: true });
    }),
    registerCommand('chooseModel', chooseModel),
  );
}

/** A statement or an entry is asked about whole. Of a store, only what is flagged or doubtful is. */
function selectionAt(audit: LiveAudit, at: CommandArgs): Selection {
  const rows = chosenRows(at).filter(({ target, stores }) => target ?? stores);
  if (at.length > 0 && rows.length === 0)
    throw new Refusal(vscode.l10n.t('Select an entry or a statement first.'));
  const stores =
    audit.snapshot?.report.stores.filter(({ path }) => rows.some((row) => row.stores?.includes(path))) ?? [];
  const subjects =
    at.length === 0
      ? [chosenSubject(audit, at)]
      : rows.flatMap((row) => (row.target ? chosenSubject(audit, [row]) : []));
  const statements = [
    ...stores.flatMap(({ entries }) => entries.flatMap((entry) => entry.statements)),
    ...subjects.flatMap(({ entry, statement }) => statement ?? entry.statements),
  ];
  return { statements: statements.map(({ id }) => id), all: stores.length === 0 };
}

function statementsIn({ snapshot }: LiveAudit, { statements }: Selection): Statement[] {
  const ids = statements && new Set(statements);
  const entries = snapshot?.report.stores.flatMap((store) => store.entries) ?? [];
  return entries.flatMap((entry) => entry.statements.filter(({ id }) => ids?.has(id) ?? true));
}

function whyNothing({ answered, settled }: Extent): string {
  if (settled > 0) return vscode.l10n.t('No flagged or doubtful statement is waiting for a second opinion.');
  return answered > 0
    ? vscode.l10n.t('This already has a second opinion. To ask again, discard it first.')
    : vscode.l10n.t(
        'There is nothing to ask: a second opinion needs a statement’s transcript, or code to check it against.',
      );
}
