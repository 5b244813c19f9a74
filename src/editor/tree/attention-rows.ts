// The rows that the tree opens with: the few notes that most need attention, each with the reason.
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Concern } from '../../audit/attention';
import { shownTitle } from '../../language/shown-names';
import { flagOf, joined, severityName, shortBlame } from '../appearance';
import { openCommand } from '../open-line';
import { label } from '../plain-text';
import { RULE_TITLES } from '../settings';
import type { Snapshot } from '../snapshot';
import { subjectOf } from '../subject';
import { statementRow } from './entry-rows';
import type { Row } from './row';

/** With so few entries the whole tree is on screen, and the same rows twice would only confuse. */
const MAX_ENTRIES_AT_A_GLANCE = 8;

/** Empty if nothing needs attention, or if a small tree of `rows` starts with those notes anyway. */
export function attentionRows(snapshot: Snapshot, rows: readonly Row[]): Row[] {
  const { attention, entryCount } = snapshot;
  const first = leavesOf(rows).slice(0, attention.length);
  const isAtTop = ({ store, file }: Concern): boolean =>
    first.some((row) => [row.file, row.target].some((it) => it?.store === store && it.file === file));
  if (attention.length === 0 || (entryCount <= MAX_ENTRIES_AT_A_GLANCE && attention.every(isAtTop)))
    return [];
  return [
    {
      key: 'attention',
      title: vscode.l10n.t('Needs attention first'),
      icon: { icon: 'bell' },
      tooltip: () => vscode.l10n.t('The notes that may do the most harm, whatever the reason.'),
      children: () => attention.map((concern) => concernRow(concern, snapshot)),
      expanded: true,
    },
  ];
}

function leavesOf(rows: readonly Row[]): Row[] {
  return rows.flatMap((row) => (row.expanded && row.children ? leavesOf(row.children()) : row));
}

/** The reason takes the place of the source, so that a narrow side bar shows it. */
function concernRow(concern: Concern, snapshot: Snapshot): Row {
  const { store, file, line, id, rule, severity, message } = concern;
  const subject =
    id === null ? undefined : subjectOf(snapshot.report.stores, { store, file, line, statement: id });
  const icon = flagOf([concern]) ?? { icon: 'info' };
  if (!subject?.statement) {
    const isLoss = rule === 'dropped-rule' || rule === 'vanished';
    const command = isLoss ? 'memblame.showChanges' : rule === 'lock-broken' && 'memblame.showHistory';
    return {
      key: `${store} ${file} ${rule}`,
      blame: RULE_TITLES[rule],
      title: snapshot.nameOf(concern),
      description: message,
      icon,
      accessibleName: severityName(severity),
      tooltip: () => label(message, 2000),
      command: command
        ? { title: RULE_TITLES[rule], command, arguments: [{ file: { store, file } }] }
        : openCommand(join(store, file), line),
    };
  }
  const { entry, statement } = subject;
  // An order to distrust tools that has no transcript is not accused of anything.
  const isUnchecked = !statement.findings.some((finding) => finding.rule === rule);
  const findings = isUnchecked ? [concern, ...statement.findings] : statement.findings;
  return {
    ...statementRow({ ...subject, statement: { ...statement, findings } }),
    blame: isUnchecked ? vscode.l10n.t('Unchecked') : RULE_TITLES[rule],
    description: joined(
      snapshot.agentNameOf(store),
      shownTitle(entry),
      statement.written && shortBlame(statement.source, statement.written),
    ),
  };
}
