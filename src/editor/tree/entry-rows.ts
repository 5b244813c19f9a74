import * as vscode from 'vscode';
import type { Finding, Statement } from '../../audit/report';
import { sourceCounts, unsupportedLabel } from '../../audit/summary';
import { masked } from '../../language/secrets';
import { shownTitle } from '../../language/shown-names';
import {
  blameDetails,
  flagOf,
  joined,
  severityName,
  shortBlame,
  shortBlameOf,
  sourceIconOf,
  SOURCES,
  accessibleNameOf,
} from '../appearance';
import { fullnessOf } from '../health/wording';
import { provenanceOf } from '../hover';
import { openCommand } from '../open-line';
import { opinionMark, shortOpinion } from '../opinions/wording';
import { markdown } from '../plain-text';
import {
  findingsOf,
  isBrokenLock,
  isDeletable,
  isKeepable,
  isCountedWarning,
  leadStatementOf,
  lockTargetOf,
  pathOf,
  targetOf,
  type StatementSubject,
  type Subject,
} from '../subject';
import type { Ability, Row } from './row';

/** `matches` are the statements that pass the filter, if there is one. */
export function entryRow(subject: Subject, matches?: readonly Statement[]): Row {
  const { store, entry } = subject;
  const findings = rowFindings(subject);
  const statements = matches ?? entry.statements;
  const first = statements.find((it) => it.findings.length > 0 && it.kind !== 'description') ?? matches?.[0];
  const isIndex = entry.kind === 'index';
  const isBroken = findings.some(isBrokenLock);
  // Deleting the row deletes the statements that the filter hides, too.
  const share =
    statements.length < entry.statements.length &&
    vscode.l10n.t('{0} of {1} match', statements.length, entry.statements.length);
  return {
    key: `${entry.file} ${entry.kind === 'topic' ? '' : entry.title} ${matches ? 'filtered' : ''}`,
    blame:
      isIndex || store.kind === 'instructions' ? undefined : shortBlameOf(entry) + editMark(entry.statements),
    title: shownTitle(entry),
    description: joined(
      share,
      entry.locked && (isBroken ? vscode.l10n.t('lock broken') : vscode.l10n.t('locked')),
      opinionMark(entry.statements),
      summaryOf(subject),
      isIndex && store.index && fullnessOf(store.index),
    ),
    icon: flagOf(findings) ?? iconOf(subject),
    accessibleName: accessibleNameOf(flagOf(findings)),
    tooltip: () => entryTooltip(subject),
    command: openCommand(pathOf(subject), first?.line ?? leadStatementOf(subject)?.line ?? entry.line),
    target: targetOf(subject),
    file: { store: store.path, file: entry.file },
    lock: lockTargetOf(subject),
    abilities: [
      'recorded',
      !isIndex && (!entry.locked || isBroken) && 'lockable',
      entry.locked && 'locked',
      isBroken && 'broken',
      !isIndex && (entry.written !== null || entry.source === 'user') && 'written',
      !isIndex && entry.statements.length > 0 && 'traced',
      isDeletable(subject) && 'deletable',
      entry.statements.some((it) => isKeepable(it, store)) && 'keepable',
      entry.statements.some(({ kept }) => kept) && 'kept',
      ...opinionAbilities(entry.statements),
    ],
    children:
      statements.length > 0
        ? () => statements.map((statement) => statementRow({ ...subject, statement }))
        : undefined,
    expanded: matches !== undefined,
  };
}

export function statementRow(subject: StatementSubject, text = subject.statement.text): Row {
  const { store, statement } = subject;
  const { findings, kept, source, written, basis } = statement;
  return {
    key: statement.id,
    blame: shortBlame(source, written) + editMark([statement]),
    title: readable(text),
    description: joined(
      kept && vscode.l10n.t('kept'),
      statement.isCopy && vscode.l10n.t('copy of another statement'),
      statement.opinion && shortOpinion(statement.opinion),
      basis && blameDetails(statement),
      unsupportedLabel(statement),
    ),
    icon: flagOf(findings) ?? (kept ? { icon: 'pin' } : SOURCES[source]),
    accessibleName: accessibleNameOf(flagOf(findings)),
    tooltip: () => provenanceOf(subject, [markdown(statement.text, 600), ...messagesOf(findings)]),
    command: openCommand(pathOf(subject), statement.line),
    target: targetOf(subject),
    abilities: [
      'traced',
      isDeletable(subject) && 'deletable',
      (written !== null || basis === 'prompts') && 'written',
      isKeepable(statement, store) && 'keepable',
      kept && 'kept',
      ...opinionAbilities([statement]),
    ],
  };
}

function opinionAbilities(statements: readonly Statement[]): (Ability | false)[] {
  return [
    statements.some(({ basis, opinion }) => basis === 'transcript' && !opinion) && 'askable',
    statements.some(({ opinion }) => opinion) && 'answered',
  ];
}

/**
 * The findings that flag a row. Those of a copy are left out, and an index line's if its entry has a warning, so that
 * the flagged rows match the count of warnings.
 */
export function rowFindings({ store, entry }: Subject): Finding[] {
  if (entry.kind !== 'index')
    return entry.statements.flatMap(({ isCopy, findings }) => (isCopy ? [] : findings));
  const warned = store.entries.filter(
    (it) => it.kind === 'topic' && findingsOf({ store, entry: it }).some(isCountedWarning),
  );
  const files = new Set(warned.map(({ file }) => file));
  return entry.statements.flatMap(({ links, findings }) =>
    links.some((link) => files.has(link)) ? [] : findings,
  );
}

/** An asterisk for edited text. The word "edited" comes after the title, where a narrow side bar cuts it off. */
function editMark(statements: readonly Statement[]): string {
  return statements.some(({ edited }) => edited) ? '*' : '';
}

function summaryOf({ store, entry }: Subject): string {
  if (store.kind === 'instructions') {
    const [written, all] = [entry.statements.filter((it) => it.written).length, entry.statements.length];
    return written > 0 ? vscode.l10n.t('an agent wrote {0} of {1}', written, all) : '';
  }
  return joined(
    entry.kind === 'index' ? entry.file : blameDetails(entry),
    !entry.written && entry.description,
  );
}

function iconOf({ store, entry }: Subject): Row['icon'] {
  if (entry.kind === 'index') return { icon: 'list-unordered' };
  // The description says so too, but a long title hides it.
  if (entry.locked) return { icon: 'lock' };
  return store.kind === 'instructions' ? { icon: 'markdown' } : sourceIconOf(entry);
}

function entryTooltip(subject: Subject): vscode.MarkdownString {
  const { entry } = subject;
  const lead = [
    `**${markdown(shownTitle(entry))}** ${markdown(joined(entry.file, entry.type, sourceCounts(entry)))}`,
    markdown(entry.description ?? ''),
    ...messagesOf(findingsOf(subject)).slice(0, 3),
  ];
  const statement = entry.kind === 'index' ? undefined : leadStatementOf(subject);
  return statement
    ? provenanceOf({ ...subject, statement }, lead)
    : new vscode.MarkdownString(lead.join('\n\n'));
}

export function messagesOf(findings: readonly Finding[]): string[] {
  return [
    ...new Set(findings.map(({ severity, message }) => `*${severityName(severity)}:* ${markdown(message)}`)),
  ];
}

/** Removes bold markers and link targets, to save room in the narrow side bar. */
function readable(text: string): string {
  return masked(text)
    .slice(0, 400)
    .replace(/\*\*(.+?)\*\*/g, '$1')
    .replace(/^\[([^\]]+)\]\([^)\s]+\.md\)/, '$1');
}
