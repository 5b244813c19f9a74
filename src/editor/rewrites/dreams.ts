import * as vscode from 'vscode';
import type { ApiAccess, Dream } from '../../audit/compare/dreams';
import { causeOf } from '../../history/refusal';
import { joined, timeOf } from '../appearance';
import type { LongJobs } from '../long-jobs';
import { inform, registerCommand, warn } from '../notices';
import type { Pages } from '../pages/pages';
import { label } from '../plain-text';
import { auditSettings } from '../settings';
import { withFetchRelay } from '../worker/fetch-relay';
import { comparisonPage } from './comparison-page';
import type { TakingView } from './taking-view';
import { statusName } from './wording';

const SERVICE = 'https://api.anthropic.com';

interface Dependencies {
  readonly pages: Pages;
  readonly jobs: LongJobs;
  readonly taking: TakingView;
  readonly secrets: vscode.SecretStorage;
}

interface Pick extends vscode.QuickPickItem {
  readonly run?: () => Promise<unknown>;
}

/** Lists the dreams of Managed Agents and reviews one. */
export function registerDreams({ pages, jobs, taking, secrets }: Dependencies): vscode.Disposable {
  // The address never comes from a setting, so a workspace cannot send the key elsewhere.
  const address = process.env.ANTHROPIC_BASE_URL?.trim() || undefined;
  // The key is stored per address, so a window with a different address never gets it.
  const secret = `anthropicApiKey ${address ?? SERVICE}`;

  async function enterKey(): Promise<void> {
    const key = await vscode.window.showInputBox({
      title: vscode.l10n.t('Anthropic API Key'),
      prompt: label(
        vscode.l10n.t('It is kept in the editor’s secret storage, and sent only to {0}.', address ?? SERVICE),
      ),
      password: true,
      ignoreFocusOut: true,
    });
    if (!key?.trim()) return;
    await secrets.store(secret, key.trim());
    await choose();
  }

  async function forgetKey(): Promise<void> {
    await secrets.delete(secret);
    inform(vscode.l10n.t('The saved API key has been removed.'));
  }

  async function choose(): Promise<void> {
    const saved = await secrets.get(secret);
    const key = saved ?? process.env.ANTHROPIC_API_KEY?.trim();
    if (!key) return enterKey();
    const access = { key, address };
    const actions = {
      [vscode.l10n.t('Use Another Key…')]: enterKey,
      ...(saved && { [vscode.l10n.t('Remove the Saved Key')]: forgetKey }),
    };
    const dreams = await withFetchRelay((relay) =>
      jobs.run(vscode.l10n.t('Listing dreams'), (worker) =>
        worker.call('rewrites.listDreams', access, relay),
      ),
    ).catch((error: unknown) => warn(causeOf(error), actions));
    if (!dreams) return;
    if (dreams.length === 0) {
      inform(vscode.l10n.t('There are no dreams for this API key.'), actions);
      return;
    }
    const picks: Pick[] = [
      ...dreams.map((dream) => ({ ...pickOf(dream), run: () => review(access, dream) })),
      { label: '', kind: vscode.QuickPickItemKind.Separator },
      ...Object.entries(actions).map(([title, run]) => ({ label: title, run })),
    ];
    const options = {
      title: vscode.l10n.t('Choose a dream to review'),
      matchOnDescription: true,
      matchOnDetail: true,
    };
    await (await vscode.window.showQuickPick(picks, options))?.run?.();
  }

  async function review(access: ApiAccess, { id }: Dream): Promise<void> {
    const title = vscode.l10n.t('Review of dream {0}', id);
    const found = await withFetchRelay((relay) =>
      jobs.run(title, (worker, channel) =>
        worker.call('rewrites.reviewDream', access, id, auditSettings(), channel, relay),
      ),
    );
    if (!found) return;
    await pages.show(
      label(title),
      comparisonPage(found, { title, notes: notesOn(found.dream), isLocal: false }),
    );
    await taking.offer(found);
  }

  return registerCommand('reviewDream', choose);
}

function pickOf(dream: Dream): vscode.QuickPickItem {
  const { id, created, input, sessions } = dream;
  const count =
    sessions.length === 1 ? vscode.l10n.t('1 session') : vscode.l10n.t('{0} sessions', sessions.length);
  return {
    label: label(id),
    description: label(joined(statusName(dream), timeOf(created))),
    detail: label(joined(input, count)),
  };
}

function notesOn({ status, error }: Dream): string[] {
  if (status === 'completed') return [];
  return status === 'canceled'
    ? [vscode.l10n.t('This dream was cancelled. Its store holds only what it wrote until then.')]
    : [vscode.l10n.t('This dream failed. Its store holds only what it wrote until then.'), error ?? ''];
}
