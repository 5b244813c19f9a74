import * as vscode from 'vscode';
import { plural } from '../language/plural';
import { workspacePaths, type LiveAudit } from './live-audit';
import type { Snapshot } from './snapshot';
import { isLoud } from './subject';

const SHOW_VIEW = 'memblame.entries.focus';

interface Status {
  readonly icon: string;
  readonly text: string;
  readonly tooltip: string;
  readonly command: string;
  readonly alarming: boolean;
}

/** It shows counts only, never text from memory. */
export function registerStatusBar(audit: LiveAudit): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left);
  item.name = 'Memblame';

  function update(): void {
    const status = audit.snapshot ? (changed(audit.snapshot) ?? atRest(audit.snapshot)) : failed();
    if (!status || workspacePaths().length === 0) {
      item.hide();
      return;
    }
    item.text = `$(${status.icon}) ${status.text}`;
    item.tooltip = `Memblame: ${status.tooltip}`;
    item.accessibilityInformation = { label: `Memblame: ${status.text}`, role: 'button' };
    item.command = status.command;
    item.backgroundColor = status.alarming
      ? new vscode.ThemeColor('statusBarItem.warningBackground')
      : undefined;
    item.show();
  }

  return vscode.Disposable.from(item, audit.onDidChange(update));
}

function changed({ changes }: Snapshot): Status | undefined {
  if (changes.length === 0) return undefined;
  const warnings = changes.flatMap((change) => change.warnings).length;
  return {
    icon: warnings > 0 ? 'warning' : 'bell-dot',
    text: warnings > 0 ? `Memory changed · ${plural(warnings, 'warning')}` : 'Memory changed',
    tooltip: `${plural(changes.length, 'memory file')} changed on disk. Click to see what changed.`,
    command: 'memblame.showChanges',
    alarming: warnings > 0,
  };
}

/** Nothing, in a project that has no memory. */
function atRest({ entryCount, findings, report }: Snapshot): Status | undefined {
  const warnings = findings.filter(isLoud);
  if (entryCount + warnings.length + report.gaps.length === 0) return undefined;
  const entries = plural(entryCount, 'memory', 'memories');
  const alarming = warnings.some(({ rank }) => rank === 'urgent');
  return {
    icon: alarming ? 'warning' : 'notebook',
    text: warnings.length > 0 ? `${entries} · ${plural(warnings.length, 'warning')}` : entries,
    tooltip: 'what Claude Code remembers about this project. Click to see where it came from.',
    command: SHOW_VIEW,
    alarming,
  };
}

function failed(): Status {
  const tooltip = 'memory could not be read. Click to see why.';
  return { icon: 'error', text: 'Memory not read', tooltip, command: SHOW_VIEW, alarming: false };
}
