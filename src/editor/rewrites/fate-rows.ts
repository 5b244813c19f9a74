// What a change with no writer on record did to each statement, for the Changes view.
import * as vscode from 'vscode';
import type { Change, ChangedStatement } from '../../audit/changes/review';
import { flagOf, joined, shortBlame, accessibleNameOf } from '../appearance';
import { markdown } from '../plain-text';
import { RULE_TITLES } from '../settings';
import { messagesOf } from '../tree/entry-rows';
import type { Row } from '../tree/row';
import { FATE_ICONS, fateCounts, fateName } from './wording';

/** Adds a change's statements as child rows, if it rewrote any. Plain additions and deletions need none. */
export function withFates(row: Row, change: Change): Row {
  const { file, added, removed } = change;
  // What was reworded within the file is listed once, in its new words.
  const gone = removed.filter(({ relatives = [] }) => relatives[0]?.file !== file);
  const statements = [...added, ...gone].filter(({ fate }) => fate);
  if (!statements.some(({ relatives = [] }) => relatives.length > 0)) return row;
  const flaggedFirst = statements.toSorted((a, b) => b.findings.length - a.findings.length);
  return {
    ...row,
    description: joined(row.description, fateCounts(statements).join(', ')),
    children: () =>
      flaggedFirst.map((one) => ({ ...statementRow(one, file, gone.includes(one)), command: row.command })),
    expanded: statements.some(({ findings }) => findings.length > 0),
  };
}

function statementRow(statement: ChangedStatement, own: string, isGone: boolean): Row {
  const { text, fate = 'new', source, findings, relatives = [] } = statement;
  const files = [...new Set(relatives.map(({ file }) => file))].filter((file) => file !== own).join(', ');
  const where = files && (isGone ? vscode.l10n.t('now in {0}', files) : vscode.l10n.t('from {0}', files));
  const name = fate === 'kept' ? vscode.l10n.t('Moved') : fateName(fate);
  const flag = flagOf(findings);
  const heading = isGone ? vscode.l10n.t('It became:') : vscode.l10n.t('It was:');
  const others = relatives.filter((other) => other.text !== text).map((other) => `> ${markdown(other.text)}`);
  const paragraphs = [
    markdown(text),
    ...messagesOf(findings),
    ...(others.length > 0 ? [markdown(heading), ...others] : []),
  ];
  return {
    key: text,
    blame: shortBlame(source, null),
    // The view is narrow, and a statement's own words would push its fate out of sight.
    title: name,
    description: joined(text, ...findings.map(({ rule }) => RULE_TITLES[rule]), where),
    icon: flag ?? FATE_ICONS[fate],
    accessibleName: accessibleNameOf(flag),
    tooltip: () => new vscode.MarkdownString(paragraphs.join('\n\n')),
  };
}
