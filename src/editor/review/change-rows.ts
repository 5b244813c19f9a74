import * as vscode from 'vscode';
import {
  copiesOf,
  withoutCopiedChanges,
  type Change,
  type ChangedStatement,
  type VanishedFiles,
} from '../../audit/changes/review';
import { changeLabel, writerLabel } from '../../audit/changes/wording';
import { ago } from '../../audit/summary';
import { isWarning } from '../../rules/rule';
import { accessibleNameOf, flagOf, joined, NO_BLAME, shortBlame, WARNING } from '../appearance';
import { markdown } from '../plain-text';
import { withFates } from '../rewrites/fate-rows';
import { RULE_TITLES } from '../settings';
import type { Snapshot } from '../snapshot';
import { isCountedWarning } from '../subject';
import { messagesOf } from '../tree/entry-rows';
import type { Row } from '../tree/row';
import type { ShownChange } from '../worker/review-jobs';
import { lostNoteRows } from './lost-note-rows';
import { countOfChanges, KIND_ICONS, kindName } from './wording';

/** This many statements show what a change is about. The diff shows the rest. */
const MAX_QUOTED = 3;

/**
 * The rows of the Changes view: memory (by store if there are several), instruction files, then changes that
 * need no review, and notes that only the transcripts hold.
 */
export function changeRows(snapshot: Snapshot): Row[] {
  const { changes, logged, vanished } = snapshot.review;
  const memory = changes.filter(({ storeKind }) => storeKind === 'memory');
  const instructions = changes.filter(({ storeKind }) => storeKind === 'instructions');
  const stores = [...new Set(memory.map(({ store }) => store))];
  const rowOf = (change: Change, list: 'changes' | 'logged' = 'changes'): Row =>
    withFates(changeRow(change, snapshot.nameOf(change), list), change);

  function rowsOf(own: readonly Change[]): Row[] {
    const groups = vanished
      .map((it) => own.filter((change) => isAmong(it, change)))
      .filter((it) => it.length > 0);
    const grouped = new Set(groups.flat());
    const vanishing = groups.map((gone): Row => {
      const title = vscode.l10n.t('{0} files vanished at once', gone.length);
      const row = groupRow('vanished', title, gone, () => gone.map((it) => rowOf(it)));
      return { ...row, description: '', icon: WARNING, accessibleName: vscode.l10n.t('warning') };
    });
    return [
      ...vanishing,
      ...withoutCopiedChanges(own)
        .filter((it) => !grouped.has(it))
        .map(rowWithCopies),
    ];
  }

  function rowWithCopies(change: Change): Row {
    const [row, copies] = [rowOf(change), copiesOf(change, changes)];
    if (copies.length === 0) return row;
    return {
      ...row,
      changes: [change, ...copies].map(shown),
      children: () => [...(row.children?.() ?? []), ...copies.map((it) => rowOf(it))],
    };
  }

  const rows = snapshot.needsStoreRows(stores.length)
    ? stores.map((store) => {
        const own = memory.filter((change) => change.store === store);
        return groupRow(store, snapshot.labelOf(store), own, () => rowsOf(own));
      })
    : rowsOf(memory);
  if (instructions.length > 0) {
    const row = groupRow('instructions', vscode.l10n.t('Instruction files'), instructions, () =>
      rowsOf(instructions),
    );
    rows.push({ ...row, icon: { icon: 'book' } });
  }
  if (logged.length > 0) {
    rows.push({
      key: 'logged',
      title: vscode.l10n.t('No review needed'),
      description: countOfChanges(logged),
      icon: { icon: 'history' },
      tooltip: () =>
        vscode.l10n.t('Your own edits, what git checked out, and deletions that you asked the agent for.'),
      children: () => logged.map((it) => rowOf(it, 'logged')),
    });
  }
  return [...rows, ...lostNoteRows(snapshot.lost)];
}

export function shown({ store, file, version }: ShownChange): ShownChange {
  return { store, file, version };
}

function isAmong({ store, files }: VanishedFiles, change: Change): boolean {
  return change.store === store && files.includes(change.file);
}

function groupRow(key: string, title: string, changes: readonly Change[], children: () => Row[]): Row {
  return {
    key,
    title,
    description: countOfChanges(changes),
    icon: { icon: 'notebook' },
    changes: changes.map(shown),
    abilities: ['unreviewed'],
    children,
    expanded: true,
  };
}

function changeRow(change: Change, title: string, list: 'changes' | 'logged'): Row {
  const { store, file, kind, findings, time } = change;
  const isOpen = list === 'changes';
  // Only a warning replaces the icon for the kind of change. An info does not.
  const flag = isOpen ? flagOf(findings.filter(isWarning)) : undefined;
  const warnings = flag
    ? new Set(findings.filter(isCountedWarning).map(({ rule }) => RULE_TITLES[rule]))
    : [];
  return {
    key: change.path,
    blame: blameOfChange(change),
    title,
    description: joined(
      ...warnings,
      kindName(kind),
      change.unread ? changeLabel(change) : writerLabel(change),
      ago(time, new Date()),
    ),
    icon: flag ?? KIND_ICONS[kind],
    accessibleName: accessibleNameOf(flag),
    tooltip: () => tooltipOf(change),
    command: {
      title: vscode.l10n.t('Open Diff'),
      command: 'memblame.openChange',
      arguments: [shown(change), list],
    },
    file: { store, file },
    changes: isOpen ? [shown(change)] : undefined,
    abilities: ['recorded', isOpen && 'unreviewed', change.written !== null && 'written'],
  };
}

/** The source of what the agent added, or else who made the change. */
function blameOfChange({ writer, written, source, added }: Change): string {
  if (written)
    return added.length > 0 ? shortBlame(source, written) : vscode.l10n.t('agent L{0}', written.line);
  if (writer === 'person') return shortBlame('user', null);
  return writer === 'git' ? 'git' : NO_BLAME;
}

function tooltipOf(change: Change): vscode.MarkdownString {
  const quoted = (sign: string, statements: readonly ChangedStatement[]): string[] =>
    statements
      .toSorted((a, b) => b.findings.length - a.findings.length)
      .slice(0, MAX_QUOTED)
      .map(({ text }) => `> ${markdown(`${sign} ${text}`)}`);
  const paragraphs = [
    `**${markdown(change.file)}** ${markdown(joined(kindName(change.kind), changeLabel(change)))}`,
    ...messagesOf(change.findings).slice(0, MAX_QUOTED),
    ...quoted('−', change.removed),
    ...quoted('+', change.added),
    markdown(change.store),
  ];
  return new vscode.MarkdownString(paragraphs.join('\n\n'));
}
