import * as vscode from 'vscode';
import type { LongJobs } from '../long-jobs';
import { currentScope, type LiveAudit } from '../live-audit';
import { inform, registerCommand, warn } from '../notices';
import { setContext } from '../selection';
import type { WorkerClient } from '../worker/protocol';

const GUARD_STATES = {
  installed: vscode.l10n.t('installed'),
  available: vscode.l10n.t('not installed'),
  missing: vscode.l10n.t('no guard for this agent'),
};

export function registerGuard(audit: LiveAudit, worker: WorkerClient, jobs: LongJobs): vscode.Disposable {
  const checked = new Set<string | undefined>();

  /** A guard that cannot start lets every write through, and the client does not say so. */
  async function checkOnce(): Promise<void> {
    const scope = currentScope();
    if (!audit.snapshot?.isGuarded || checked.has(scope.configDir)) return;
    checked.add(scope.configDir);
    const choices = await worker.call('protection.guardChoices', scope);
    for (const { agent } of choices.filter(({ state }) => state === 'installed')) {
      const { settings, node, outdated, problems } = await jobs.runInBackground((own) =>
        own.call('protection.guardStatus', scope, agent),
      );
      // If the user edited the guard's command, leave it alone.
      if (node === null) continue;
      const actions = { [vscode.l10n.t('Install Again')]: () => install(agent) };
      if (problems.length > 0) warn(willNotRun(settings, problems), actions);
      else if (outdated) inform(vscode.l10n.t('The guard is from another version of Memblame.'), actions);
    }
  }

  /** Asks which agent is meant, if there are several. */
  async function forChosenAgent(action: (agent: string) => Promise<void>): Promise<void> {
    const choices = await worker.call('protection.guardChoices', currentScope());
    const items = choices.map((choice) => ({
      ...choice,
      label: choice.name,
      description: GUARD_STATES[choice.state],
    }));
    const chosen =
      items.length > 1
        ? await vscode.window.showQuickPick(items, {
            placeHolder: vscode.l10n.t('The guard of which agent?'),
          })
        : items[0];
    if (chosen?.state === 'missing')
      inform(
        vscode.l10n.t('There is no guard for {0}. Memblame warns you after it saves a memory.', chosen.name),
      );
    else if (chosen) await action(chosen.agent);
  }

  async function install(agent: string): Promise<void> {
    checked.add(currentScope().configDir);
    const { description, settings, problems } = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: vscode.l10n.t('Testing the guard') },
      () => worker.call('protection.installGuard', currentScope(), agent),
    );
    await audit.refresh();
    if (problems.length > 0) {
      warn(willNotRun(settings, problems));
      return;
    }
    inform(
      vscode.l10n.t(
        'The guard is installed in {0}. {1} Sessions that are already running may need a restart.',
        settings,
        description,
      ),
    );
  }

  async function uninstall(agent: string): Promise<void> {
    const { removed, settings } = await worker.call('protection.uninstallGuard', currentScope(), agent);
    await audit.refresh();
    inform(
      removed
        ? vscode.l10n.t('Removed the guard from {0}.', settings)
        : vscode.l10n.t('The guard is not installed in {0}.', settings),
    );
  }

  return vscode.Disposable.from(
    audit.onDidChange(() => {
      setContext('guarded', audit.snapshot?.isGuarded ?? false);
      setContext('severalAgents', new Set(audit.snapshot?.locations.map(({ agent }) => agent)).size > 1);
    }),
    // The user did not ask for this check, so its failure shows no notification.
    audit.onDidChange(() => void checkOnce().catch(() => undefined)),
    registerCommand('installGuard', () => forChosenAgent(install)),
    registerCommand('uninstallGuard', () => forChosenAgent(uninstall)),
  );
}

function willNotRun(settings: string, problems: readonly string[]): string {
  return vscode.l10n.t('The guard is installed in {0}, but will not run. {1}', settings, problems.join(' '));
}
