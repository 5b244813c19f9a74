import * as vscode from 'vscode';
import type { StoreSummary } from '../../audit/other-stores';
import { translate } from '../../language/translatable';
import { countOfWarnings, joined } from '../appearance';
import type { LongJobs } from '../long-jobs';
import { currentScope } from '../live-audit';
import { inform, registerCommand, warn } from '../notices';
import { label } from '../plain-text';
import { auditSettings } from '../settings';
import type { Dependencies } from './quick-fixes';

interface Choice extends vscode.QuickPickItem {
  readonly run: () => Thenable<unknown>;
}

const MAX_PATH_LENGTH = 400;

/**
 * Lists every store on the machine. The user can open its project, or copy it here if the project was moved
 * or deleted.
 */
export function registerOtherProjects({ worker, applier }: Dependencies, jobs: LongJobs): vscode.Disposable {
  async function list(): Promise<void> {
    const stores = await jobs.run(vscode.l10n.t('Checking the memory of every project…'), (own) =>
      own.call('health.stores', { ...currentScope(), settings: auditSettings() }),
    );
    if (!stores) return;
    const choices = stores.map((store) => ({ ...itemOf(store), run: () => offer(store) }));
    if (choices.length > 0) await pick(choices, vscode.l10n.t('All memory stores on this machine'));
    else inform(vscode.l10n.t('No agent has saved memory on this machine yet.'));
  }

  async function offer(store: StoreSummary): Promise<void> {
    const { workspaces } = currentScope();
    const copies = workspaces.map((into) => ({
      label: `$(copy) ${vscode.l10n.t('Copy into This Project')}`,
      description: label(into.path, MAX_PATH_LENGTH),
      detail: vscode.l10n.t('Nothing here is overwritten, the original stays, and it can be undone.'),
      run: () => copy(store, into),
    }));
    const openings = store.projects.map((path) => ({
      label: `$(empty-window) ${vscode.l10n.t('Open Project in New Window')}`,
      description: label(path, MAX_PATH_LENGTH),
      run: () => openFolder(path),
    }));
    const files = {
      label: `$(folder-opened) ${vscode.l10n.t('Open Its Memory Folder in New Window')}`,
      run: () => openFolder(store.path),
    };
    await pick([...(store.stranded ? copies : openings), files], label(translate(store.label)));
  }

  async function copy(store: StoreSummary, into: { path: string; trusted: boolean }): Promise<void> {
    const request = { ...currentScope(), settings: auditSettings() };
    const { plan, skipped } = await worker.call('health.planCopy', request, store.path, into);
    const retry = { title: vscode.l10n.t('Save and Copy'), run: () => copy(store, into) };
    if (applier.blockedByUnsavedEdits(plan.files, retry)) return;
    const { length } = plan.files;
    if (length === 0) inform(vscode.l10n.t('There was nothing new to copy.'));
    else if (length === 1)
      await applier.apply(plan, [vscode.l10n.t('Copied 1 file from {0}.', translate(store.label))]);
    else
      await applier.apply(plan, [
        vscode.l10n.t('Copied {0} files from {1}.', length, translate(store.label)),
      ]);
    if (skipped.length > 0)
      warn(
        vscode.l10n.t(
          'These files were not copied, because they already exist here or cannot be read: {0}',
          skipped.join(', '),
        ),
      );
  }

  return registerCommand('otherProjects', list);
}

async function pick(choices: readonly Choice[], placeHolder: string): Promise<void> {
  const choice = await vscode.window.showQuickPick(choices, {
    placeHolder,
    matchOnDescription: true,
    matchOnDetail: true,
  });
  await choice?.run();
}

function openFolder(path: string): Thenable<unknown> {
  return vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(path), { forceNewWindow: true });
}

function itemOf(store: StoreSummary): vscode.QuickPickItem {
  const { entries, flaggedNotes, stranded, shared, current, projects, formerProjects } = store;
  const folders = (stranded ? formerProjects : projects).join(', ');
  const icon = stranded ? 'debug-disconnect' : flaggedNotes > 0 ? 'warning' : shared ? 'link' : 'notebook';
  return {
    label: `$(${icon}) ${label(translate(store.label))}`,
    description: joined(
      current && vscode.l10n.t('this project'),
      stranded && vscode.l10n.t('project moved or deleted'),
      shared && vscode.l10n.t('shared by {0} projects', projects.length),
      entries === 1 ? vscode.l10n.t('1 memory') : vscode.l10n.t('{0} memories', entries),
      flaggedNotes > 0 && countOfWarnings(flaggedNotes),
    ),
    detail: label(
      stranded && folders ? vscode.l10n.t('No longer loaded in {0}', folders) : folders || store.path,
      MAX_PATH_LENGTH,
    ),
  };
}
