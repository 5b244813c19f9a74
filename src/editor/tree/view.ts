import * as vscode from 'vscode';
import { unchecked } from '../../audit/unchecked';
import { countOfWarnings, SOURCES } from '../appearance';
import { workspacePaths, type LiveAudit } from '../live-audit';
import { registerCommand } from '../notices';
import { label } from '../plain-text';
import { setContext } from '../selection';
import { attentionRows } from './attention-rows';
import { describeFilter, isFiltering, NO_FILTER, type Filter } from './filter';
import { describeProgress } from './progress';
import type { Row } from './row';
import { RowTree } from './row-tree';
import { emptiedRows, emptyRows, gapRows, listingRows, noticeRows } from './status-rows';
import { instructionRows, memoryRows } from './store-rows';

interface Content {
  readonly state: 'loading' | 'noFolder' | 'failed' | 'empty' | 'entries';
  readonly rows: readonly Row[];
  readonly notes: readonly (string | undefined)[];
}

const NO_MEMORY = vscode.l10n.t('No memory was found for this project.');
const EMPTIED = vscode.l10n.t(
  'No memory is left in this project. Memblame has kept the notes that were deleted.',
);
const STOPPED = vscode.l10n.t('Stopped. Nothing more is traced or checked until you resume.');
const UNTRUSTED = vscode.l10n.t(
  'This workspace is not trusted, so its own settings cannot move the memory folder.',
);

export function registerTree(audit: LiveAudit): vscode.Disposable & { selectedRows: () => readonly Row[] } {
  const tree = new RowTree('memblame.entries', true);
  const { view } = tree;
  let filter = NO_FILTER;
  let updates = 0;

  async function update(): Promise<void> {
    const own = ++updates;
    const madeFrom = [filter, ...partsOf(audit)];
    const content = await contentOf(audit, filter);
    // The rows of a large store take several turns, and a later update may have begun meanwhile.
    if (own !== updates) return;
    const warnings = audit.snapshot?.flaggedCount ?? 0;
    const isStopped = audit.isStopped && content.state !== 'noFolder';
    const message = label([isStopped && STOPPED, ...content.notes].filter(Boolean).join(' '), 2000);
    tree.draw({ rows: content.rows, madeFrom, message });
    view.badge = warnings > 0 ? { value: warnings, tooltip: countOfWarnings(warnings) } : undefined;
    setContext('state', content.state);
    setContext('stopped', audit.isStopped);
    setContext('filtered', isFiltering(filter));
  }

  function setFilter(next: Partial<Filter>): void {
    filter = { ...filter, ...next };
    void update();
  }

  const registrations = vscode.Disposable.from(
    tree,
    audit.onDidChange(() => void update()),
    // Progress goes beside the title, because a message that comes and goes would move the rows under the pointer.
    audit.onDidProgress(() => {
      const progress = workspacePaths().length > 0 ? audit.progress : undefined;
      const description = progress && describeProgress(progress);
      if (description !== view.description) view.description = description;
    }),
    registerCommand('search', async () => {
      await vscode.commands.executeCommand('memblame.entries.focus');
      search(filter.text, (text) => setFilter({ text }));
    }),
    registerCommand('filter', async () => {
      const choice = await vscode.window.showQuickPick(FILTER_CHOICES, {
        placeHolder: vscode.l10n.t('Show only…'),
      });
      if (!choice) return;
      setFilter({ only: choice.only });
      await vscode.commands.executeCommand('memblame.entries.focus');
    }),
    registerCommand('clearFilter', () => setFilter(NO_FILTER)),
  );
  return Object.assign(registrations, { selectedRows: () => view.selection });
}

function partsOf({ snapshot, listing }: LiveAudit): unknown[] {
  if (!snapshot) return [listing];
  const { stores, gaps, looked, notices } = snapshot.report;
  const rest = [
    stores.map(({ path, findings }) => [path, findings]),
    gaps,
    looked,
    notices,
    snapshot.owners,
    snapshot.attention,
  ];
  return [JSON.stringify(rest), ...stores.flatMap(({ entries }) => entries)];
}

async function contentOf({ snapshot, problem, listing }: LiveAudit, filter: Filter): Promise<Content> {
  if (workspacePaths().length === 0) return { state: 'noFolder', rows: [], notes: [] };
  if (!snapshot && !problem) return { state: 'loading', rows: listingRows(listing), notes: [] };
  if (!snapshot) {
    const command = { title: vscode.l10n.t('Refresh'), command: 'memblame.refresh' };
    const retry = { key: 'retry', title: vscode.l10n.t('Try again'), icon: { icon: 'refresh' }, command };
    return { state: 'failed', rows: [retry], notes: [problem] };
  }
  const { report, memory } = snapshot;
  const instructions = await instructionRows(snapshot, filter);
  const hasMemory = memory.some(({ entries, findings }) => entries.length + findings.length > 0);
  if (!hasMemory && !(isFiltering(filter) && memory.length < report.stores.length)) {
    const isEmptied = snapshot.hadMemory && report.gaps.length === 0;
    const rows = [
      ...(isEmptied ? emptiedRows() : []),
      ...instructions,
      ...gapRows(report.gaps),
      ...emptyRows(report.looked),
    ];
    const nothing =
      report.gaps.length > 0
        ? vscode.l10n.t('No memory could be read for this project.')
        : isEmptied
          ? EMPTIED
          : [NO_MEMORY, ...report.likelyCauses].join(' ');
    return {
      state: instructions.length > 0 ? 'entries' : 'empty',
      rows,
      notes: [problem, nothing, ...report.notices, vscode.workspace.isTrusted ? undefined : UNTRUSTED],
    };
  }
  const rows = [...(await memoryRows(snapshot, filter)), ...instructions];
  if (!isFiltering(filter)) {
    // This note is always shown above the rows, so it is short. Each entry's hover has the details.
    const count = unchecked({ entries: memory.flatMap(({ entries }) => entries) })?.count;
    return {
      state: 'entries',
      rows: [
        ...attentionRows(snapshot, rows),
        ...rows,
        ...noticeRows(report.notices),
        ...gapRows(report.gaps),
      ],
      notes: [
        problem,
        count,
        count && memory.some(({ agent }) => agent === 'claude-code')
          ? vscode.l10n.t('Transcripts expire.')
          : undefined,
      ],
    };
  }
  const note =
    rows.length > 0
      ? vscode.l10n.t('Showing only {0}.', describeFilter(filter))
      : vscode.l10n.t('Nothing matches {0}.', describeFilter(filter));
  return { state: 'entries', rows, notes: [problem, note] };
}

const FILTER_CHOICES: readonly (vscode.QuickPickItem & Pick<Filter, 'only'>)[] = [
  { label: `$(list-flat) ${vscode.l10n.t('Everything')}`, only: undefined },
  { label: `$(warning) ${vscode.l10n.t('Flagged')}`, only: 'flagged' },
  { label: `$(pin) ${vscode.l10n.t('Kept')}`, only: 'kept' },
  { label: vscode.l10n.t('By source'), kind: vscode.QuickPickItemKind.Separator, only: undefined },
  ...(['user', 'tool_result', 'assistant', 'unknown'] as const).map((only) => {
    return { label: `$(${SOURCES[only].icon}) ${SOURCES[only].name}`, description: only, only };
  }),
];

/**
 * Filters the tree on each keystroke. The search stays when the box closes, so that clicking a row does not
 * clear it.
 */
function search(value: string, onChange: (text: string) => void): void {
  const box = vscode.window.createInputBox();
  box.value = value;
  box.placeholder = vscode.l10n.t('Search memory');
  box.onDidChangeValue((text) => onChange(text.trim()));
  box.onDidAccept(() => box.hide());
  box.onDidHide(() => box.dispose());
  box.show();
}
