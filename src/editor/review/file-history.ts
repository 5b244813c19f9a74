import { posix } from 'node:path';
import * as vscode from 'vscode';
import { isInTranscript, type LoggedVersion, type LostNote } from '../../audit/changes/review';
import { SHORT_HASH, versionLabel } from '../../audit/changes/wording';
import { ago } from '../../audit/summary';
import type { StoredFile } from '../../edits/plan';
import { Refusal } from '../../history/refusal';
import { joined, timeOf } from '../appearance';
import type { Applier } from '../applier';
import { registerEditCommand } from '../double-click';
import type { LiveAudit } from '../live-audit';
import { inform, registerCommand } from '../notices';
import { label } from '../plain-text';
import { chosenRows, type CommandArgs, type Pointer } from '../selection';
import type { WorkerClient } from '../worker/protocol';
import type { Diffs } from './diffs';
import { KIND_ICONS, kindName } from './wording';

interface Dependencies {
  readonly audit: LiveAudit;
  readonly worker: WorkerClient;
  readonly applier: Applier;
  readonly diffs: Diffs;
}

interface VersionItem extends vscode.QuickPickItem {
  readonly version: LoggedVersion;
  /**
   * The text that restoring brings back. For a deletion, that is the last text of the file. Undefined if it
   * equals the current text.
   */
  readonly hash: string | undefined;
}

/** Registers the commands that list, compare and restore the recorded versions of a file. */
export function registerFileHistory({ audit, worker, applier, diffs }: Dependencies): vscode.Disposable {
  function fileInEditor(): StoredFile | undefined {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const open = uri && audit.snapshot?.fileAt(uri);
    return diffs.active?.file ?? (open && { store: open.store.path, file: open.file });
  }

  /** Lists deleted files first, because this is the only way to reach them. */
  async function pickFile(): Promise<StoredFile | undefined> {
    const { snapshot } = audit;
    const files = await worker.call('review.recordedFiles', snapshot?.folders ?? []);
    if (!snapshot || files.length === 0) {
      inform(vscode.l10n.t('No file of this project has a history yet.'));
      return undefined;
    }
    const items = files
      .sort((a, b) => Number(b.isDeleted) - Number(a.isDeleted) || b.time.localeCompare(a.time))
      .map(({ store, file, isDeleted, time }) => ({
        label: label(file),
        description: label(
          joined(isDeleted && kindName('deleted'), ago(time, new Date()), snapshot.labelOf(store)),
        ),
        iconPath: new vscode.ThemeIcon(isDeleted ? KIND_ICONS.deleted.icon : 'note'),
        file: { store, file },
      }));
    const placeHolder = vscode.l10n.t('Choose a file to see its history');
    return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true }))?.file;
  }

  async function showHistory(file: StoredFile | undefined): Promise<void> {
    if (!file) return;
    const versions = await worker.call('review.log', file);
    if (versions.length === 0) throw new Refusal(vscode.l10n.t('{0} has no history yet.', file.file));
    const choice = await pickVersion(file, versions);
    if (!choice) return;
    const { version, hash } = choice.item;
    if (choice.restores) return restore({ file, hash });
    const sides = await worker.call('review.sidesOfVersion', file, version.id);
    if (!sides) throw new Refusal(vscode.l10n.t('That version of {0} is no longer on record.', file.file));
    const title = `${posix.basename(file.file)} (${joined(isPartial(version) ? vscode.l10n.t('known only in part') : kindName(version.kind), timeOf(version.time))})`;
    await diffs.show({ file, id: version.id, title, sides, isLive: false, pointer: { file, hash } });
  }

  async function restore({ file, hash }: Pointer): Promise<void> {
    if (!file || !hash)
      throw new Refusal(vscode.l10n.t('Open an earlier version from a file’s history first.'));
    const retry = { title: vscode.l10n.t('Save and Restore'), run: () => restore({ file, hash }) };
    await applier.restore(await worker.call('review.planRestore', file, hash), retry);
  }

  /** A note with no whole version has only a history to show. */
  async function showLostNote({ file, hash }: Pointer): Promise<void> {
    const text = file && hash && (await worker.call('review.lastText', file));
    if (!text) return showHistory(file);
    const title = `${posix.basename(file.file)} (${vscode.l10n.t('from the transcript')})`;
    const sides = { before: null, after: text };
    await diffs.show({ file, id: hash, title, sides, isLive: false, pointer: { file, hash } });
  }

  async function restoreLost(notes: readonly LostNote[]): Promise<void> {
    const retry = { title: vscode.l10n.t('Save and Restore'), run: () => restoreLost(notes) };
    const { plan, caveats } = await worker.call('review.planRecovery', notes);
    await applier.restore(plan, retry, caveats);
  }

  return vscode.Disposable.from(
    registerCommand('showLostNote', showLostNote),
    registerEditCommand('restoreLost', (...at: CommandArgs) =>
      restoreLost([...new Set(chosenRows(at).flatMap(({ lost = [] }) => lost))]),
    ),
    registerCommand('showHistory', async (...at: CommandArgs) =>
      showHistory(chosenRows(at, { file: fileInEditor() })[0]?.file ?? (await pickFile())),
    ),
    registerCommand('browseHistory', async () => showHistory(await pickFile())),
    registerCommand('restoreVersion', () => restore(diffs.active ?? {})),
  );
}

function pickVersion(
  { file }: StoredFile,
  versions: readonly LoggedVersion[],
): Promise<{ item: VersionItem; restores: boolean } | undefined> {
  const pick = vscode.window.createQuickPick<VersionItem>();
  pick.title = vscode.l10n.t('History of {0}', label(file));
  pick.placeholder = vscode.l10n.t('Choose a version to see what it changed, or to restore it');
  pick.matchOnDescription = true;
  pick.items = versions.map((version, at) =>
    versionItem(
      version,
      versions.slice(at + 1).find((one) => !isPartial(one)),
      versions.find((one) => !isInTranscript(one)),
    ),
  );
  pick.show();
  return new Promise<{ item: VersionItem; restores: boolean } | undefined>((resolve) => {
    pick.onDidAccept(() =>
      resolve(pick.selectedItems[0] && { item: pick.selectedItems[0], restores: false }),
    );
    pick.onDidTriggerItemButton(({ item }) => resolve({ item, restores: true }));
    pick.onDidHide(() => resolve(undefined));
  }).finally(() => pick.dispose());
}

function isPartial(version: LoggedVersion): boolean {
  return isInTranscript(version) && version.isPartial;
}

function versionItem(
  version: LoggedVersion,
  previous: LoggedVersion | undefined,
  latest: LoggedVersion | undefined,
): VersionItem {
  const text = isPartial(version) ? undefined : (version.hash ?? previous?.hash);
  const hash = text && text !== latest?.hash ? text : undefined;
  const tooltip = version.hash
    ? vscode.l10n.t('Restore This Version')
    : vscode.l10n.t('Restore the Deleted File');
  const writer = (version.kind !== 'baseline' || isInTranscript(version)) && versionLabel(version);
  return {
    label: timeOf(version.time),
    description: label(joined(kindName(version.kind), writer, version.hash?.slice(0, SHORT_HASH))),
    iconPath: new vscode.ThemeIcon(KIND_ICONS[version.kind].icon),
    buttons: hash ? [{ iconPath: new vscode.ThemeIcon('discard'), tooltip }] : [],
    version,
    hash,
  };
}
