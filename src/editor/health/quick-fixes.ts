import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Fix } from '../../proposals/tidy/fix';
import { isHealthRule } from '../../rules/rule';
import type { Applier } from '../applier';
import { registerEditCommand } from '../double-click';
import { MARKDOWN_FILES } from '../lenses';
import type { LiveAudit } from '../live-audit';
import { registerCommand } from '../notices';
import { openLine } from '../open-line';
import { label } from '../plain-text';
import { describeRemoved } from '../removed-text';
import type { WorkerClient } from '../worker/protocol';
import { proofCommand } from './proof';
import { outcomeOf, titleOf } from './wording';

export interface Dependencies {
  readonly audit: LiveAudit;
  readonly worker: WorkerClient;
  readonly applier: Applier;
}

/** Applies fixes as one change, and then calls `done`. Unsaved edits delay both until the user saves. */
export async function applyFixes(
  fixes: readonly Fix[],
  using: Dependencies,
  done?: () => unknown,
): Promise<void> {
  const { worker, applier } = using;
  const retry = { title: vscode.l10n.t('Save and Fix'), run: () => applyFixes(fixes, using, done) };
  const shown = fixes.map(({ store, file }) => ({ path: join(store, file) }));
  if (applier.blockedByUnsavedEdits(shown, retry)) return;
  const plan = await worker.call('health.plan', fixes);
  if (applier.blockedByUnsavedEdits(plan.files, retry)) return;
  const [headline = '', ...rest] = outcomeOf(fixes);
  await applier.apply(plan, [headline, ...describeRemoved(plan), ...rest]);
  await done?.();
}

/** Offers a quick fix at each finding of a health rule. */
export function registerHealthFixes(using: Dependencies): vscode.Disposable {
  const { audit, worker } = using;
  const provider: vscode.CodeActionProvider = {
    async provideCodeActions(document, { start }, { diagnostics }) {
      await audit.caughtUpWith(document);
      const file = audit.snapshot?.fileAt(document.uri);
      const statement = audit.snapshot?.statementAt(document.uri, start)?.statement;
      const found = [
        ...(statement?.findings.map(({ rule }) => ({ rule, line: statement.line })) ?? []),
        ...(file?.findings.filter(({ line }) => line === start.line + 1) ?? []),
      ].filter(({ rule }) => isHealthRule(rule));
      const actions: vscode.CodeAction[] = [];
      for (const line of new Set(found.map((it) => it.line))) {
        const fixes = file
          ? await worker.call('health.fixesAt', { store: file.store.path, file: file.file, line })
          : [];
        actions.push(...fixes.map((fix) => actionOf(fix, diagnostics)));
      }
      const proofs = (statement?.findings ?? []).flatMap(
        (one) => (file && proofCommand(one, file.store.path)) ?? [],
      );
      return [
        ...actions,
        ...proofs.map((command) =>
          Object.assign(new vscode.CodeAction(command.title, vscode.CodeActionKind.QuickFix), { command }),
        ),
      ];
    },
  };
  return vscode.Disposable.from(
    vscode.languages.registerCodeActionsProvider(MARKDOWN_FILES, provider, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    registerEditCommand('applyFix', (fix: Fix) => applyFixes([fix], using)),
    registerCommand('showFixes', async (path: string, line: number) => {
      await openLine(path, line);
      await vscode.commands.executeCommand('editor.action.quickFix');
    }),
  );
}

function actionOf(fix: Fix, diagnostics: readonly vscode.Diagnostic[]): vscode.CodeAction {
  const title = label(titleOf(fix));
  return Object.assign(new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix), {
    command: {
      title,
      command: fix.step.kind === 'reword' ? 'memblame.previewFix' : 'memblame.applyFix',
      arguments: [fix],
    },
    diagnostics: diagnostics.filter(({ code }) => typeof code === 'object' && code.value === fix.rule),
  });
}
