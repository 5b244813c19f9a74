import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Fix, Proposal, Question } from '../../proposals/tidy/fix';
import { openCommand } from '../open-line';
import { markdown } from '../plain-text';
import { RULE_TITLES } from '../settings';
import type { Row } from '../tree/row';
import { titleOf } from './wording';

/** One with a fix has a checkbox. */
export interface TidyRow extends Row {
  readonly fix?: Fix;
  readonly children?: () => TidyRow[];
}

const MAX_REASON_LENGTH = 600;
const ICONS: Readonly<Record<Fix['rule'], string>> = {
  secret: 'key',
  'not-loaded': 'arrow-up',
  conflict: 'arrow-swap',
  duplicate: 'copy',
  stale: 'history',
  'dead-link': 'link',
  unindexed: 'add',
};

/** Questions come first, as they are what needs the person. */
export function tidyRows({ fixes, questions }: Proposal): TidyRow[] {
  return [...questions.map(questionRow), ...fixes.map(fixRow)];
}

function questionRow(question: Question, at: number): TidyRow {
  const { store, file, line, rule, reason, choices } = question;
  const rows = choices.map(fixRow).map((row) => ({ ...row, description: '' }));
  return {
    key: `question ${at}`,
    title: choices.length > 1 ? vscode.l10n.t('Which one holds?') : RULE_TITLES[rule],
    description: reason,
    icon: { icon: choices.length > 0 ? 'question' : 'info' },
    tooltip: () => new vscode.MarkdownString(markdown(reason, MAX_REASON_LENGTH)),
    command: openCommand(join(store, file), line),
    ...(choices.length > 0 && { children: () => rows, expanded: true }),
  };
}

function fixRow(fix: Fix): TidyRow {
  const { id, store, file, line, reason, text, rule } = fix;
  const title = titleOf(fix);
  const paragraphs = [
    `**${markdown(title)}**`,
    text && `> ${markdown(text)}`,
    markdown(reason, MAX_REASON_LENGTH),
  ];
  return {
    key: id,
    fix,
    title,
    description: reason,
    icon: { icon: ICONS[rule] },
    tooltip: () => new vscode.MarkdownString(paragraphs.filter(Boolean).join('\n\n')),
    command: openCommand(join(store, file), line),
  };
}
