import * as vscode from 'vscode';
import { Refusal } from '../../history/refusal';
import type { Fix, Proposal } from '../../proposals/tidy/fix';
import { carryTicks } from '../../proposals/tidy/ticks';
import { isHealthRule } from '../../rules/rule';
import { Checklist } from '../checklist';
import { registerEditCommand } from '../double-click';
import { inform, registerCommand, reportingFailure } from '../notices';
import { setContext } from '../selection';
import { PlanPreview } from './plan-preview';
import { applyFixes, type Dependencies } from './quick-fixes';
import { tidyRows, type TidyRow } from './tidy-rows';
import { describeCarriedTicks } from './wording';

const VIEW = 'memblame.proposal';
const NO_PROPOSAL: Proposal = { fixes: [], questions: [] };
const NOTHING_MISSED = { lost: 0, added: 0 };

/** Registers Tidy Memory: a checklist of fixes, visible while a proposal is open, and a diff of the ticked ones. */
export function registerTidy(using: Dependencies): vscode.Disposable {
  const { audit, worker, applier } = using;
  let proposal = NO_PROPOSAL;
  let tickedFixes = new Set<Fix>();
  /** How many fixes were lost or added by changes to memory since the proposal was opened. */
  let missed = NOTHING_MISSED;

  const list = new Checklist<TidyRow>({
    viewId: VIEW,
    preview: new PlanPreview('tidy', vscode.l10n.t('Tidy Memory: proposed changes')),
    isTicked: ({ fix }) => fix && tickedFixes.has(fix),
    extrasOf: (row) => ({ tooltip: row.tooltip?.(), ...(row.isReason && { iconPath: undefined }) }),
  });
  const { view } = list;

  function showDiff(reveal: boolean): Promise<void> {
    return list.showDiff(tickedFixes.size, reveal, async () =>
      tickedFixes.size > 0 ? (await worker.call('health.plan', [...tickedFixes])).files : [],
    );
  }

  function choose(next: Proposal, fixes: Iterable<Fix>, reveal = true): Promise<void> {
    list.rows = tidyRows(next);
    [proposal, tickedFixes] = [next, new Set(fixes)];
    if (reveal) missed = NOTHING_MISSED;
    view.message = [
      ...describeCarriedTicks(missed),
      vscode.l10n.t('Nothing changes until you apply what is ticked.'),
    ].join(' ');
    setContext('tidying', next !== NO_PROPOSAL);
    list.redraw();
    return showDiff(reveal);
  }

  /** With `picked`, only that fix is ticked: the user chose it as a quick fix, and must see its diff first. */
  async function tidy(picked?: Fix): Promise<void> {
    const unsaved = [...audit.unsavedDocuments().keys()].map((path) => ({ path }));
    if (
      applier.blockedByUnsavedEdits(unsaved, {
        title: vscode.l10n.t('Save and Tidy'),
        run: () => tidy(picked),
      })
    )
      return;
    await vscode.window.withProgress({ location: { viewId: 'memblame.entries' } }, () =>
      audit.refreshWithProofs(),
    );
    if (!audit.snapshot) throw new Refusal(audit.problem ?? vscode.l10n.t('Memory has not been read yet.'));
    const next = await worker.call('health.propose');
    if (isEmpty(next)) {
      inform(vscode.l10n.t('There is nothing to tidy.'));
      return choose(NO_PROPOSAL, []);
    }
    const answers = next.questions.flatMap(({ choices }) => choices);
    await choose(next, picked ? answers.filter(({ id }) => id === picked.id) : next.fixes);
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  /** Updates an open proposal when memory changes. A new fix is not ticked, because the user has not seen it. */
  async function updateProposal(): Promise<void> {
    setContext('untidy', audit.snapshot?.findings.some(({ rule }) => isHealthRule(rule)) ?? false);
    if (proposal === NO_PROPOSAL || !audit.snapshot || audit.unsavedDocuments().size > 0) return;
    const next = await worker.call('health.propose');
    if (proposal === NO_PROPOSAL || JSON.stringify(next) === JSON.stringify(proposal)) return;
    const { ticked, lost, added } = carryTicks(proposal, tickedFixes, next);
    missed = { lost: missed.lost + lost, added: missed.added + added };
    await choose(isEmpty(next) ? NO_PROPOSAL : next, ticked, false);
  }

  /**
   * Ticking an answer unticks the other one. Only that row is redrawn, because a click on a row during a
   * redraw is lost.
   */
  function tick({ items }: vscode.TreeCheckboxChangeEvent<TidyRow>): Promise<void> {
    for (const [row, state] of items) {
      const answers = list.rows.map((it) => it.children?.() ?? []).find((all) => all.includes(row)) ?? [row];
      const unticked = answers.filter(({ fix }) => fix && tickedFixes.delete(fix) && fix !== row.fix);
      if (row.fix && state === vscode.TreeItemCheckboxState.Checked) tickedFixes.add(row.fix);
      if (unticked.length > 0) list.redraw(unticked);
    }
    return showDiff(true);
  }

  async function apply(): Promise<void> {
    if (tickedFixes.size === 0) throw new Refusal(vscode.l10n.t('Tick the fixes that you want first.'));
    await applyFixes([...tickedFixes], using, () => choose(NO_PROPOSAL, []));
  }

  return vscode.Disposable.from(
    list,
    view.onDidChangeCheckboxState(tick),
    audit.onDidChange(() => void reportingFailure(updateProposal)),
    registerCommand('tidy', () => tidy()),
    registerCommand('previewFix', tidy),
    registerCommand('showTidyDiff', () => showDiff(true)),
    registerEditCommand('applyTidy', apply),
    registerCommand('discardTidy', () => choose(NO_PROPOSAL, [])),
  );
}

function isEmpty({ fixes, questions }: Proposal): boolean {
  return fixes.length + questions.length === 0;
}
