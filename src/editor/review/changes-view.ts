import { join, posix } from 'node:path';
import * as vscode from 'vscode';
import { copiesOf, withoutCopiedChanges } from '../../audit/changes/review';
import type { RevertChoice } from '../../proposals/reverting';
import { Refusal } from '../../history/refusal';
import type { Applier } from '../applier';
import { workspacePaths, type LiveAudit } from '../live-audit';
import { registerEditCommand } from '../double-click';
import { inform, registerCommand } from '../notices';
import { chosenRows, setContext, type CommandArgs } from '../selection';
import { RowTree } from '../tree/row-tree';
import type { WorkerClient } from '../worker/protocol';
import type { ShownChange } from '../worker/review-jobs';
import { changeRows, shown } from './change-rows';
import type { Diffs } from './diffs';
import { kindName } from './wording';

interface Dependencies {
  readonly audit: LiveAudit;
  readonly worker: WorkerClient;
  readonly applier: Applier;
  readonly diffs: Diffs;
}

/** Lists what changed since the last review, and accepts or reverts it. */
export function registerChanges({ audit, worker, applier, diffs }: Dependencies): vscode.Disposable {
  const tree = new RowTree('memblame.changes', false);
  const unreviewed = (): ShownChange[] => audit.snapshot?.review.changes.map(shown) ?? [];

  function update(): void {
    const { snapshot } = audit;
    const { changes = [], logged = [], vanished = [] } = snapshot?.review ?? {};
    const madeFrom = [...changes, ...logged, JSON.stringify([vanished, snapshot?.lost])];
    tree.draw({ rows: snapshot ? changeRows(snapshot) : [], madeFrom, message: messageOf(audit) });
    tree.view.description = changes.length > 0 ? String(withoutCopiedChanges(changes).length) : undefined;
    setContext('hasChanges', changes.length > 0);
  }

  async function open({ store, file }: ShownChange, list: 'changes' | 'logged'): Promise<void> {
    const change = audit.snapshot?.review[list].find((it) => it.store === store && it.file === file);
    const sides = change && (await worker.call('review.sidesOfChange', { store, file }, list));
    if (!sides) throw new Refusal(vscode.l10n.t('That change has been reviewed since it was shown.'));
    const isOpen = list === 'changes';
    await diffs.show({
      file: change,
      id: `${list}-${change.version}`,
      title: `${posix.basename(file)} (${kindName(change.kind)})`,
      sides,
      isLive: isOpen && sides.after !== null,
      line: change.added.find(({ findings }) => findings.length > 0)?.line,
      pointer: {
        file: { store, file },
        changes: isOpen
          ? [change, ...copiesOf(change, audit.snapshot?.review.changes ?? [])].map(shown)
          : undefined,
      },
    });
  }

  /** Removes duplicates, because a group and one of its rows may both be selected. */
  function chosen(at: CommandArgs): ShownChange[] {
    const changes = chosenRows(at, diffs.active).flatMap((row) => row.changes ?? []);
    return [...new Map(changes.map((change) => [join(change.store, change.file), change])).values()];
  }

  async function accept(changes: readonly ShownChange[]): Promise<void> {
    await worker.call('review.accept', changes);
    await Promise.all([diffs.closeChanges(changes), audit.refresh()]);
  }

  async function revert(changes: readonly ShownChange[], choice: RevertChoice = {}): Promise<void> {
    if (changes.length === 0) {
      inform(vscode.l10n.t('There is no change to revert.'));
      return;
    }
    const paths = changes.map(({ store, file }) => join(store, file));
    const retry = {
      title: vscode.l10n.t('Save and Revert'),
      // Saving creates a new version, so look up the changes again. The revert keeps the saved edits.
      run: () =>
        revert(
          unreviewed().filter(({ store, file }) => paths.includes(join(store, file))),
          { isAll: choice.isAll },
        ),
    };
    const plan = await worker.call('review.planRevert', changes, choice);
    if (plan.conflicts?.length)
      await applier.askAboutConflicts(plan.conflicts, (side) => revert(changes, { ...choice, side }));
    else if (await applier.restore(plan, retry)) await diffs.closeChanges(changes);
  }

  return vscode.Disposable.from(
    tree,
    audit.onDidChange(update),
    registerCommand('showChanges', () => vscode.commands.executeCommand('memblame.changes.focus')),
    registerCommand('openChange', open),
    registerCommand('accept', async (...at: CommandArgs) => {
      const lost = chosenRows(at).flatMap((row) => row.dismissible ?? []);
      if (lost.length > 0) await worker.call('review.dismiss', lost);
      await accept(chosen(at));
    }),
    registerCommand('acceptAll', () =>
      accept([...unreviewed(), ...(audit.snapshot?.review.logged.map(shown) ?? [])]),
    ),
    registerEditCommand('revert', (...at: CommandArgs) => revert(chosen(at))),
    registerEditCommand('revertAll', () => revert(unreviewed(), { isAll: true })),
  );
}

/** The view's message. It says "Nothing to review" only after a successful audit. */
function messageOf({ snapshot, problem, isStopped }: LiveAudit): string | undefined {
  if (workspacePaths().length === 0) return vscode.l10n.t('No project is open.');
  if (problem) return vscode.l10n.t('Changes may not be recorded. See the Memory view for the reason.');
  if (isStopped) return vscode.l10n.t('Stopped. New changes show once you resume.');
  if (!snapshot) return vscode.l10n.t('Looking for changes…');
  if (snapshot.review.changes.length > 0) return undefined;
  return vscode.l10n.t(
    'Nothing to review. When an agent or a script changes memory or an instruction file, the change appears here.',
  );
}
