import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Finding } from '../audit/report';
import { addTo } from '../language/groups';
import { shownTitle } from '../language/shown-names';
import { MARKDOWN_FILES, lockFixCommands } from './lenses';
import type { LiveAudit } from './live-audit';
import { label } from './plain-text';
import { pointerTo } from './selection';
import { inSlices } from './slices';
import {
  isBrokenLock,
  isDeletable,
  isCountedWarning,
  lockTargetOf,
  pathOf,
  statementsOf,
  type StatementSubject,
  type Subject,
} from './subject';

const SOURCE = 'Memblame';
/** The editor cuts a range to the line's real length. */
const END_OF_LINE = 100_000;

type Placed = [finding: Finding, line: number, endLine: number, isRepeat?: boolean];

export function registerDiagnostics(audit: LiveAudit, rulesPage: vscode.Uri): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('memblame');
  /** The published findings as JSON, by URI, so that unchanged files can be skipped. */
  let shown = new Map<string, string>();
  let updating = Promise.resolve();

  function diagnosticOf(...[finding, line, endLine, isRepeat]: Placed): vscode.Diagnostic {
    const range = new vscode.Range(line - 1, 0, endLine - 1, END_OF_LINE);
    const diagnostic = new vscode.Diagnostic(
      range,
      label(finding.message, 1000),
      severityOf(finding, isRepeat),
    );
    diagnostic.source = SOURCE;
    diagnostic.code = { value: finding.rule, target: ruleLink(finding.rule) };
    return diagnostic;
  }

  /** Links to a rule's documentation through the Markdown preview, since the text editor ignores a URI fragment. */
  function ruleLink(rule: string): vscode.Uri {
    return vscode.Uri.from({
      scheme: 'command',
      path: 'memblame.explainRule',
      query: JSON.stringify([rule]),
    });
  }

  async function publish(): Promise<void> {
    const byPath = new Map<string, Placed[]>();
    const add = (path: string, ...it: Placed): void => addTo(byPath, path, it);
    for (const store of audit.snapshot?.report.stores ?? []) {
      for (const subject of statementsOf(store)) {
        const { findings, line, endLine } = subject.statement;
        for (const finding of findings)
          add(
            pathOf(subject),
            finding,
            line,
            endLine,
            subject.statement.isCopy ?? repeatsBody(subject, finding),
          );
      }
      for (const it of store.findings) add(join(store.path, it.file), it, it.line, it.line);
    }
    // A file opened through a symbolic link has a different URI, and its diagnostics must use that one.
    const open = new Map(
      vscode.workspace.textDocuments.map(({ uri }) => [audit.snapshot?.fileAt(uri)?.path, uri]),
    );
    const next = new Map<string, string>();
    await inSlices([...byPath], ([path, found]) => {
      const [uri, json] = [open.get(path) ?? vscode.Uri.file(path), JSON.stringify(found)];
      next.set(uri.toString(), json);
      // Always update an open file, because the editor moves its diagnostics during typing.
      if (open.has(path) || shown.get(uri.toString()) !== json)
        collection.set(
          uri,
          found.map((it) => diagnosticOf(...it)),
        );
    });
    for (const key of shown.keys()) if (!next.has(key)) collection.delete(vscode.Uri.parse(key));
    shown = next;
  }

  function update(): void {
    updating = updating.then(publish).catch(console.error);
  }

  const quickFixes: vscode.CodeActionProvider = {
    async provideCodeActions(document, range, { diagnostics }) {
      await audit.caughtUpWith(document);
      const subject = audit.snapshot?.statementAt(document.uri, range.start);
      const own = diagnostics.filter(({ source }) => source === SOURCE);
      return subject ? fixesFor(subject).map((fix) => Object.assign(fix, { diagnostics: own })) : [];
    },
  };

  return vscode.Disposable.from(
    collection,
    audit.onDidChange(update),
    vscode.workspace.onDidOpenTextDocument(({ uri }) => {
      if (audit.snapshot?.fileAt(uri)) update();
    }),
    vscode.commands.registerCommand('memblame.explainRule', (rule: string) =>
      vscode.commands.executeCommand('markdown.showPreview', rulesPage.with({ fragment: rule })),
    ),
    vscode.languages.registerCodeActionsProvider(MARKDOWN_FILES, quickFixes, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
  );
}

/** Whether a description or index line repeats a warning on its entry's body. The Problems panel lists it only once. */
function repeatsBody({ store, entry, statement }: StatementSubject, finding: Finding): boolean {
  if (!isCountedWarning(finding) || (entry.kind !== 'index' && statement.kind !== 'description'))
    return false;
  const summed =
    entry.kind === 'index'
      ? store.entries.filter(({ kind, file }) => kind === 'topic' && statement.links.includes(file))
      : [entry];
  return summed
    .flatMap(({ statements }) => statements.filter(({ kind }) => kind !== 'description'))
    .some(({ findings }) => findings.some((it) => it.rule === finding.rule && isCountedWarning(it)));
}

/** A hint has quick fixes, but stays out of the Problems panel. */
function severityOf({ severity, rank }: Finding, isRepeat = false): vscode.DiagnosticSeverity {
  if (rank === 'minor' || isRepeat) return vscode.DiagnosticSeverity.Hint;
  return severity === 'warning' ? vscode.DiagnosticSeverity.Warning : vscode.DiagnosticSeverity.Information;
}

function fixesFor(subject: StatementSubject): vscode.CodeAction[] {
  const { store, entry, statement } = subject;
  if (statement.findings.length === 0) return [];
  if (statement.findings.some(isBrokenLock)) return lockFixCommands(lockTargetOf(subject)).map(actionOf);
  const entries = store.entries.filter((it) =>
    entry.kind === 'index' ? it.kind === 'topic' && statement.links.includes(it.file) : it === entry,
  );
  return [
    ...(isDeletable(subject)
      ? [fix(vscode.l10n.t('Delete this statement'), 'deleteStatement', subject)]
      : []),
    ...entries
      .filter((it) => isDeletable({ store, entry: it }))
      .map((it) =>
        fix(vscode.l10n.t('Delete the entry “{0}”', label(shownTitle(it), 60)), 'deleteEntry', {
          store,
          entry: it,
        }),
      ),
    fix(vscode.l10n.t('Keep this statement'), 'keep', subject),
  ];
}

function fix(title: string, command: string, subject: Subject): vscode.CodeAction {
  return actionOf({ title, command: `memblame.${command}`, arguments: [pointerTo(subject)] });
}

function actionOf(command: vscode.Command): vscode.CodeAction {
  return Object.assign(new vscode.CodeAction(command.title, vscode.CodeActionKind.QuickFix), { command });
}
