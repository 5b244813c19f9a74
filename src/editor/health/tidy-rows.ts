import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Fix, Proposal, Question } from '../../proposals/tidy/fix';
import { openCommand } from '../open-line';
import { label, markdown } from '../plain-text';
import { RULE_TITLES } from '../settings';
import type { Row } from '../tree/row';
import { titleOf } from './wording';
import { wrapped } from './wrapping';

/** A row of the Tidy Memory view. A row with a fix has a checkbox. */
export interface TidyRow extends Row {
  readonly fix?: Fix;
  /** Whether the row is one line of its parent's reason. */
  readonly isReason?: boolean;
  readonly children?: () => TidyRow[];
}

const MAX_REASON_LENGTH = 600;
const ICONS: Readonly<Record<Fix['rule'], string>> = {
  secret: 'key',
  'not-loaded': 'arrow-up',
  conflict: 'arrow-swap',
  duplicate: 'copy',
  stale: 'history',
  superseded: 'comment-discussion',
  'dead-link': 'link',
  unindexed: 'add',
};

/** Questions come first, because they need the user's decision. */
export function tidyRows({ fixes, questions }: Proposal): TidyRow[] {
  return [...questions.map(questionRow), ...fixes.map((fix) => withReason(fixRow(fix), fix.reason))];
}

function questionRow(question: Question, at: number): TidyRow {
  const { store, file, line, rule, reason, choices } = question;
  const row = {
    key: `question ${at}`,
    title:
      choices.length > 1 && choices[0]?.keeps ? vscode.l10n.t('Which one is right?') : questionTitle(rule),
    description: `${file}:${line}`,
    icon: { icon: choices.length > 0 ? 'question' : 'info' },
    tooltip: () => new vscode.MarkdownString(markdown(reason, MAX_REASON_LENGTH)),
    command: openCommand(join(store, file), line),
  };
  return withReason(row, reason, choices.map(fixRow));
}

/** A question about index size is not titled "Not loaded", because a nearly full index is still loaded. */
function questionTitle(rule: Fix['rule']): string {
  return rule === 'not-loaded' ? vscode.l10n.t('Index size') : RULE_TITLES[rule];
}

/** Adds the reason as child rows, since there is no room for it beside the title. */
function withReason(row: TidyRow, reason: string, answers: readonly TidyRow[] = []): TidyRow {
  const lines = wrapped(label(reason, MAX_REASON_LENGTH)).map((description, at): TidyRow => ({
    key: `${row.key} reason ${at}`,
    title: '',
    description,
    icon: row.icon,
    isReason: true,
  }));
  const children = [...lines, ...answers];
  return { ...row, children: () => children, expanded: true };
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
    icon: { icon: ICONS[rule] },
    tooltip: () => new vscode.MarkdownString(paragraphs.filter(Boolean).join('\n\n')),
    command: openCommand(join(store, file), line),
  };
}
