import * as vscode from 'vscode';
import type { Rewrite } from '../../audit/compare/comparison';
import { describeTaken } from '../../edits/outcome';
import { causeOf, Refusal } from '../../history/refusal';
import type { ChangedText, RewriteChange } from '../../proposals/rewrite/changes';
import { isWarning } from '../../rules/rule';
import { accessibleNameOf, flagOf, joined } from '../appearance';
import type { Applier } from '../applier';
import { Checklist } from '../checklist';
import { registerEditCommand } from '../double-click';
import { PlanPreview } from '../health/plan-preview';
import type { LiveAudit } from '../live-audit';
import { registerCommand, reportingFailure } from '../notices';
import { label, markdown } from '../plain-text';
import { setContext } from '../selection';
import { RULE_TITLES } from '../settings';
import { messagesOf } from '../tree/entry-rows';
import type { Row } from '../tree/row';
import type { WorkerClient } from '../worker/protocol';
import type { ShownOffer } from '../worker/rewrite-jobs';
import { FATE_ICONS, fateName } from './wording';

const VIEW = 'memblame.rewrite';

interface Dependencies {
  readonly audit: LiveAudit;
  readonly worker: WorkerClient;
  readonly applier: Applier;
}

/** A row with an id has a checkbox. */
interface ChangeRow extends Row {
  readonly id?: string | undefined;
}

export interface TakingView {
  dispose(): void;
  /** Lists the changes of a rewrite, none of them ticked. The view stays closed if the workspace can take none. */
  offer(rewrite: Rewrite): Promise<void>;
}

/** Registers the checklist of a rewrite's changes, and a diff of the ticked ones. */
export function registerTaking({ audit, worker, applier }: Dependencies): TakingView {
  const ticked = new Set<string>();
  let changes: readonly RewriteChange[] | undefined;
  let store = '';

  const list = new Checklist<ChangeRow>({
    viewId: VIEW,
    preview: new PlanPreview('rewrite', vscode.l10n.t('Rewrite: ticked changes')),
    isTicked: ({ id }) => (id === undefined ? undefined : ticked.has(id)),
  });
  const { view } = list;

  function showDiff(reveal: boolean): Promise<void> {
    return list.showDiff(ticked.size, reveal, async () => {
      const name = audit.snapshot?.labelOf(store) ?? store;
      let message = vscode.l10n.t('Tick what you want in {0}. Nothing changes until you apply it.', name);
      // A choice that is not complete yet is no failure: the next tick may complete it.
      const plan =
        ticked.size > 0
          ? await worker.call('rewrites.planTaking', [...ticked]).catch((error: unknown) => {
              message = causeOf(error);
            })
          : undefined;
      if (view.message !== label(message, Infinity)) view.message = label(message, Infinity);
      return plan?.files ?? [];
    });
  }

  function show(next: ShownOffer | undefined): Promise<void> {
    [changes, store] = [next?.changes, next?.store ?? ''];
    list.rows = changes?.map(changeRow) ?? [];
    const open = new Set(list.rows.map(({ id }) => id));
    for (const id of ticked) if (!open.has(id)) ticked.delete(id);
    setContext('takingRewrite', list.rows.length > 0);
    list.redraw();
    return showDiff(false);
  }

  async function offer(rewrite: Rewrite | undefined): Promise<void> {
    ticked.clear();
    changes = undefined;
    await show(await worker.call('rewrites.offer', rewrite));
  }

  /** Unticks and blocks the changes whose files were edited since the comparison. */
  async function update(): Promise<void> {
    const shown = changes;
    const next = shown && (await worker.call('rewrites.currentOffer'));
    const isSame = next?.changes.every(({ blocked }, at) => blocked === shown?.[at]?.blocked);
    if (next && changes === shown && !isSame) await show(next);
  }

  function tick({ items }: vscode.TreeCheckboxChangeEvent<ChangeRow>): Promise<void> {
    for (const [{ id }, state] of items)
      if (id !== undefined && state === vscode.TreeItemCheckboxState.Checked) ticked.add(id);
      else ticked.delete(id ?? '');
    return showDiff(true);
  }

  function tickUnflagged(): Promise<void> {
    for (const { id, blocked, findings } of changes ?? [])
      if (blocked === null && !findings.some(isWarning)) ticked.add(id);
    list.redraw();
    return showDiff(true);
  }

  async function apply(): Promise<void> {
    if (ticked.size === 0) throw new Refusal(vscode.l10n.t('Tick the changes that you want first.'));
    const plan = await worker.call('rewrites.planTaking', [...ticked]);
    if (applier.blockedByUnsavedEdits(plan.files, { title: vscode.l10n.t('Save and Apply'), run: apply }))
      return;
    await applier.apply(plan, describeTaken(ticked.size));
    await offer(undefined);
  }

  const registrations = vscode.Disposable.from(
    list,
    view.onDidChangeCheckboxState(tick),
    audit.onDidChange(() => void reportingFailure(update)),
    registerCommand('tickUnflagged', tickUnflagged),
    registerEditCommand('applyRewrite', apply),
    registerCommand('discardRewrite', () => offer(undefined)),
  );
  return {
    dispose: () => void registrations.dispose(),
    async offer(rewrite) {
      await offer(rewrite);
      if (list.rows.length === 0) return;
      // Pin the review's page, or the diff would replace it at the first tick.
      await vscode.commands.executeCommand('workbench.action.keepEditor');
      await vscode.commands.executeCommand(`${VIEW}.focus`);
      // An editor that loses the focus drops its pending request for lenses, and makes it again when it gets the focus back.
      await vscode.commands.executeCommand('workbench.action.focusActiveEditorGroup');
    },
  };
}

function changeRow({ id, fate, removed, added, findings, blocked }: RewriteChange): ChangeRow {
  const flag = flagOf(findings.filter(isWarning));
  const name = fate === 'kept' ? vscode.l10n.t('Moved') : fateName(fate);
  const quote = (sign: string, { file, line, text }: ChangedText): string =>
    `> ${markdown(`${sign} ${file}:${line}`)} ${markdown(text)}`;
  const tooltip = (): vscode.MarkdownString =>
    new vscode.MarkdownString(
      [
        ...(blocked === null ? [] : [`**${markdown(blocked)}**`]),
        ...messagesOf(findings),
        ...removed.map((one) => quote('−', one)),
        ...added.map((one) => quote('+', one)),
      ].join('\n\n'),
    );
  const textRows = (texts: readonly ChangedText[], icon: string): Row[] =>
    texts.map(({ file, line, text }) => ({
      key: `${id} ${icon} ${line} ${file}`,
      title: text,
      description: `${file}:${line}`,
      icon: { icon },
      tooltip,
    }));
  const children = [...(fate === 'kept' ? [] : textRows(removed, 'remove')), ...textRows(added, 'add')];
  const files = new Set([...removed, ...added].map(({ file }) => file));
  return {
    key: id,
    id: blocked === null ? id : undefined,
    title: name,
    description: joined(
      blocked ?? undefined,
      ...new Set(flag ? findings.map(({ rule }) => RULE_TITLES[rule]) : []),
      [...files].join(', '),
    ),
    icon: blocked === null ? (flag ?? FATE_ICONS[fate]) : { icon: 'circle-slash' },
    accessibleName: accessibleNameOf(flag),
    tooltip,
    children: () => children,
    expanded: true,
  };
}
