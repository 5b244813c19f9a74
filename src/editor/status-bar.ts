import * as vscode from 'vscode';
import { countOfWarnings, joined } from './appearance';
import { workspacePaths, type LiveAudit } from './live-audit';
import { countOfChanges } from './review/wording';
import type { Snapshot } from './snapshot';
import { isCountedWarning } from './subject';

const SHOW_MEMORY = 'memblame.entries.focus';
const SHOW_CHANGES = 'memblame.showChanges';

interface Status {
  readonly icon: string;
  readonly text: string;
  readonly tooltip: string;
  readonly command: string;
  readonly alarming: boolean;
}

/** The status bar item shows only counts, never text from memory. */
export function registerStatusBar(audit: LiveAudit): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left);
  item.name = 'Memblame';

  function update(): void {
    const { snapshot, problem, isStopped } = audit;
    const known = snapshot ? (vanished(snapshot) ?? counts(snapshot)) : problem && failed();
    const status = isStopped ? stopped() : known;
    if (!status || workspacePaths().length === 0) {
      item.hide();
      return;
    }
    item.text = `$(${status.icon}) ${status.text}`;
    item.tooltip = status.tooltip;
    item.accessibilityInformation = { label: `Memblame: ${status.text}`, role: 'button' };
    item.command = status.command;
    item.backgroundColor = status.alarming
      ? new vscode.ThemeColor('statusBarItem.warningBackground')
      : undefined;
    item.show();
  }

  return vscode.Disposable.from(item, audit.onDidChange(update));
}

function vanished({ review }: Snapshot): Status | undefined {
  const count = review.vanished.flatMap(({ files }) => files).length;
  if (count === 0) return undefined;
  return {
    icon: 'warning',
    text: joined(vscode.l10n.t('{0} memory files vanished', count), countOfChanges(review.changes)),
    tooltip: vscode.l10n.t('Memblame: several files were deleted at once. Click to review or restore them.'),
    command: SHOW_CHANGES,
    alarming: true,
  };
}

/** The usual status. Undefined in a project that never had memory and has nothing to report. */
function counts(snapshot: Snapshot): Status | undefined {
  const {
    entryCount,
    flaggedCount,
    hadMemory,
    findings,
    report,
    review: { changes },
  } = snapshot;
  if (!hadMemory && entryCount + flaggedCount + changes.length + report.gaps.length === 0) return undefined;
  const hasChanges = changes.length > 0;
  const alarming =
    findings.some((it) => isCountedWarning(it) && it.rank === 'urgent') ||
    changes.some((change) => change.findings.some(isCountedWarning));
  return {
    icon: alarming ? 'warning' : hasChanges ? 'bell-dot' : 'notebook',
    text: joined(
      entryCount === 1 ? vscode.l10n.t('1 memory') : vscode.l10n.t('{0} memories', entryCount),
      hasChanges && countOfChanges(changes),
      flaggedCount > 0 && countOfWarnings(flaggedCount),
    ),
    tooltip: hasChanges
      ? vscode.l10n.t('Memblame: what your agent loads has changed since your last review. Click to see how.')
      : vscode.l10n.t(
          'Memblame: what your agent remembers about this project. Click to see where it came from.',
        ),
    command: hasChanges ? SHOW_CHANGES : SHOW_MEMORY,
    alarming,
  };
}

function stopped(): Status {
  return {
    icon: 'debug-pause',
    text: vscode.l10n.t('Memory not checked'),
    tooltip: vscode.l10n.t('Memblame: you stopped the reading of transcripts. Click to resume.'),
    command: 'memblame.resume',
    alarming: false,
  };
}

function failed(): Status {
  return {
    icon: 'error',
    text: vscode.l10n.t('Memory not read'),
    tooltip: vscode.l10n.t('Memblame: memory could not be read. Click to see why.'),
    command: SHOW_MEMORY,
    alarming: false,
  };
}
