import * as vscode from 'vscode';
import type { Entry, Finding, Source, Store } from '../audit/report';
import { placeLabel } from '../audit/summary';
import { plural } from '../language/plural';
import { blameOf, flagOf, joined, SOURCES, supportOf } from './appearance';
import type { LiveAudit } from './live-audit';
import { openCommand } from './open-line';
import { label } from './plain-text';
import { pointerTo } from './selection';
import { RULE_TITLES } from './settings';
import type { MemoryFile } from './snapshot';
import { findingsOf, pathOf, statementsOf, type StatementSubject, type Subject } from './subject';

/** By path and not by language, since other extensions claim some Markdown files as their own. */
export const MARKDOWN_FILES: vscode.DocumentSelector = { scheme: 'file', pattern: '**/*.[mM][dD]' };

export function registerLenses(audit: LiveAudit): vscode.Disposable {
  return vscode.languages.registerCodeLensProvider(MARKDOWN_FILES, {
    onDidChangeCodeLenses: audit.onDidChange,
    async provideCodeLenses(document, token) {
      await audit.caughtUpWith(document);
      const file = audit.snapshot?.fileAt(document.uri);
      return file && !token.isCancellationRequested ? lensesOf(file) : [];
    },
  });
}

function lensesOf({ store, entries, findings }: MemoryFile): vscode.CodeLens[] {
  const at = (line: number, commands: vscode.Command[]): vscode.CodeLens[] =>
    commands.map((command) => new vscode.CodeLens(new vscode.Range(line - 1, 0, line - 1, 0), command));
  return [
    ...entries.flatMap((entry) =>
      entry.kind === 'index' ? [] : at(entry.line, entryLenses({ store, entry })),
    ),
    ...statementsOf(store, entries).flatMap((subject) =>
      at(subject.statement.line, [...statementLenses(subject), ...listedLenses(subject)]),
    ),
    ...findings.flatMap((finding) => {
      const title = withIcon(flagOf([finding])?.icon ?? 'info', label(finding.message));
      return at(finding.line, [{ title, command: '' }]);
    }),
  ];
}

/** A lens drops an ordinary space after an icon. */
function withIcon(icon: string, title: string): string {
  return `$(${icon})\u00A0${title}`;
}

function lens(title: string, command: string, subject: Subject, tooltip: string): vscode.Command {
  return {
    title,
    command: `memblame.${command}`,
    arguments: [pointerTo(subject)],
    tooltip: label(tooltip, 600),
  };
}

function entryLenses(subject: Subject, prefix = ''): vscode.Command[] {
  const { entry } = subject;
  const title = withIcon(
    SOURCES[entry.source].icon,
    label(prefix + joined(!entry.written && 'No write on record', blameOf(entry))),
  );
  const what = entry.kind === 'topic' ? `${entry.file} and its link in the index` : 'this section';
  return [
    lens(title, 'showEvidence', subject, 'Show where this entry came from'),
    lens('Delete entry', 'deleteEntry', subject, `Delete ${what}. It can be undone.`),
  ];
}

function statementLenses(subject: StatementSubject): vscode.Command[] {
  const { findings, kept, halting, evidence, source } = subject.statement;
  const flag = flagOf(findings);
  if (flag) {
    const titles = findings.map((finding) => titleOf(finding, source));
    const messages = findings.map(({ message }) => message).join(' ');
    return [
      lens(withIcon(flag.icon, [...new Set(titles)].join(' · ')), 'showSearched', subject, messages),
      lens('Show what was searched', 'showSearched', subject, subject.statement.explanation),
      lens('Delete', 'deleteStatement', subject, 'Delete this statement and its repeats. It can be undone.'),
      lens('Keep', 'keep', subject, 'Stop flagging this statement until its text changes'),
    ];
  }
  if (kept)
    return [
      lens(withIcon('pin', 'Kept · Stop keeping'), 'stopKeeping', subject, 'Check this statement again'),
    ];
  const [best] = evidence;
  // A description or index line repeats its entry, whose own lens stands right there.
  const isSummary = subject.statement.kind === 'description' || subject.entry.kind === 'index';
  if (!halting || !best || isSummary || (source !== 'user' && source !== 'tool_result')) return [];
  const title = withIcon(SOURCES[source].icon, label(`${supportOf(best)} · ${placeLabel(best)}`));
  return [lens(title, 'showEvidence', subject, best.excerpt)];
}

function titleOf({ rule, rank }: Finding, source: Source): string {
  if (rule !== 'unsupported-halt') return RULE_TITLES[rule];
  if (source !== 'assistant') return `Only ${source === 'user' ? 'your word' : 'tool output'} supports this`;
  // The counts leave it out, so it must not look like one of the warnings that they hold.
  return rank === 'minor' ? 'Unsupported advice' : RULE_TITLES[rule];
}

/** An index line speaks for the entries that it links to. */
function listedLenses({ store, entry, statement }: StatementSubject): vscode.Command[] {
  if (entry.kind !== 'index') return [];
  const listed = statement.links.flatMap((file) => topicIn(store, file) ?? []);
  return listed.flatMap((topic) => {
    const subject = { store, entry: topic };
    const lenses = entryLenses(subject, listed.length > 1 ? `${topic.file}: ` : '');
    const flagged = topic.statements.filter(({ findings }) => findings.length > 0);
    const flag = flagOf(findingsOf(subject));
    if (!flag || statement.findings.length > 0) return lenses;
    const title = withIcon(flag.icon, plural(flagged.length, 'flagged statement'));
    return [{ ...openCommand(pathOf(subject), flagged[0]?.line ?? 1), title }, ...lenses];
  });
}

function topicIn({ entries }: Store, file: string): Entry | undefined {
  return entries.find((entry) => entry.kind === 'topic' && entry.file === file);
}
