import * as vscode from 'vscode';
import type { Entry, Finding, Statement } from '../audit/report';
import { placeLabel } from '../audit/summary';
import type { LockTarget } from '../protection/locking';
import { isHealthRule } from '../rules/rule';
import { blameOf, flagOf, joined, sourceIconOf, SOURCES, supportOf } from './appearance';
import type { LiveAudit } from './live-audit';
import { openCommand } from './open-line';
import { shortOpinion } from './opinions/wording';
import { label } from './plain-text';
import { pointerTo } from './selection';
import { auditSettings, RULE_TITLES } from './settings';
import { inSlices } from './slices';
import type { MemoryFile } from './snapshot';
import {
  brokenLockOf,
  findingsOf,
  isBrokenLock,
  isDeletable,
  lockTargetOf,
  pathOf,
  statementsOf,
  type StatementSubject,
  type Subject,
} from './subject';

/** Selects by path and not by language, since other extensions claim some Markdown files as their own. */
export const MARKDOWN_FILES: vscode.DocumentSelector = { scheme: 'file', pattern: '**/*.[mM][dD]' };

/** Lenses beyond this number are sent without a command, and get it when they scroll into view. */
const MAX_EAGER_LENSES = 300;
/** A longer quotation would push the next lens out of sight. The tooltip has all of it. */
const MAX_OPINION_LENGTH = 70;

export function registerLenses(audit: LiveAudit): vscode.Disposable {
  const commands = new WeakMap<vscode.CodeLens, vscode.Command | undefined>();
  return vscode.languages.registerCodeLensProvider(MARKDOWN_FILES, {
    onDidChangeCodeLenses: audit.onDidChange,
    async provideCodeLenses(document, token) {
      await audit.caughtUpWith(document);
      const file = audit.snapshot?.fileAt(document.uri);
      const lenses = file && !token.isCancellationRequested ? await lensesOf(file) : [];
      for (const late of lenses.slice(MAX_EAGER_LENSES)) {
        commands.set(late, late.command);
        late.command = undefined;
      }
      return lenses;
    },
    resolveCodeLens: (late) => Object.assign(late, { command: commands.get(late) }),
  });
}

async function lensesOf({ store, entries, findings, path }: MemoryFile): Promise<vscode.CodeLens[]> {
  const at = (line: number, commands: vscode.Command[]): vscode.CodeLens[] =>
    commands.map((command) => new vscode.CodeLens(new vscode.Range(line - 1, 0, line - 1, 0), command));
  const subjects = statementsOf(store, entries);
  const topics = new Map(store.entries.filter(({ kind }) => kind === 'topic').map((it) => [it.file, it]));
  const onStatements = await inSlices(subjects, (subject, index) =>
    at(subject.statement.line, [
      ...(store.kind === 'instructions' ? agentLenses(subject, subjects[index - 1]?.statement) : []),
      ...statementLenses(subject),
      ...opinionLenses(subject),
      ...linkedEntryLenses(subject, topics),
    ]),
  );
  return [
    ...entries.flatMap((entry) =>
      entry.kind === 'index' ? [] : at(entry.line, entryLenses({ store, entry })),
    ),
    ...onStatements.flat(),
    ...findings.flatMap((finding) => {
      const lock = brokenLockOf(store, finding);
      const message = label(finding.message);
      if (isHealthRule(finding.rule)) {
        const title = withIcon(flagOf([finding])?.icon ?? 'info', RULE_TITLES[finding.rule]);
        return at(finding.line, fixLenses({ title, tooltip: message }, path, finding.line));
      }
      const title = withIcon(flagOf([finding])?.icon ?? 'info', lock ? RULE_TITLES[finding.rule] : message);
      return at(finding.line, [
        { title, command: '', tooltip: message },
        ...(lock ? [restoreCommand(lock), unlockCommand(lock)] : []),
      ]);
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
  const { store, entry } = subject;
  const unlock = unlockCommand(lockTargetOf(subject));
  if (store.kind === 'instructions') return entry.locked ? [unlock] : [];
  const isUnexplained = entry.statements.every(({ basis }) => basis === null);
  const title = withIcon(
    sourceIconOf(entry).icon,
    label(prefix + joined(isUnexplained && vscode.l10n.t('No write on record'), blameOf(entry))),
  );
  const effect =
    entry.kind === 'topic'
      ? vscode.l10n.t('Delete {0} and its link in the index. It can be undone.', entry.file)
      : vscode.l10n.t('Delete this section. It can be undone.');
  return [
    lens(title, 'showEvidence', subject, vscode.l10n.t('Show where this entry came from')),
    entry.locked ? unlock : lens(vscode.l10n.t('Delete entry'), 'deleteEntry', subject, effect),
  ];
}

/** One lens above each run of lines that the same tool call wrote. */
function agentLenses(subject: StatementSubject, previous: Statement | undefined): vscode.Command[] {
  const { written, explanation } = subject.statement;
  if (!written) return [];
  if (previous?.written?.transcript === written.transcript && previous.written.line === written.line)
    return [];
  const title = label(joined(vscode.l10n.t('Written by an agent'), blameOf(subject.statement)));
  return [lens(withIcon('hubot', title), 'showWrite', subject, explanation)];
}

/** The two ways to fix a broken lock: restore the locked text, or lock the current text. */
export function lockFixCommands(lock: LockTarget | undefined): vscode.Command[] {
  const title = vscode.l10n.t('Lock the current text');
  return [restoreCommand(lock), { title, command: 'memblame.lock', arguments: [{ lock }] }];
}

function restoreCommand(lock: LockTarget | undefined): vscode.Command {
  const title = vscode.l10n.t('Restore the locked text');
  return { title, command: 'memblame.restoreLocked', arguments: [{ lock }] };
}

function unlockCommand(lock: LockTarget | undefined): vscode.Command {
  const title = withIcon('lock', vscode.l10n.t('Locked · Unlock'));
  return { title, command: 'memblame.unlock', arguments: [{ lock }] };
}

function statementLenses(subject: StatementSubject): vscode.Command[] {
  const { findings, kept, halting, evidence, source, edited } = subject.statement;
  const mark = edited && vscode.l10n.t('edited');
  const flag = flagOf(findings);
  if (flag) {
    const titles = findings.map((finding) => titleOf(finding, subject.statement));
    const messages = findings.map(({ message }) => message).join(' ');
    const warning = lens(
      withIcon(flag.icon, joined(...new Set(titles), mark)),
      'showSearched',
      subject,
      messages,
    );
    if (findings.some(isBrokenLock)) return [warning, ...lockFixCommands(lockTargetOf(subject))];
    const keep = lens(
      vscode.l10n.t('Keep'),
      'keep',
      subject,
      vscode.l10n.t('Stop flagging this statement until its text changes'),
    );
    if (findings.every(({ rule }) => isHealthRule(rule)))
      return [...fixLenses(warning, pathOf(subject), subject.statement.line), keep];
    const remove = lens(
      vscode.l10n.t('Delete'),
      'deleteStatement',
      subject,
      vscode.l10n.t('Delete this statement and its repeats. It can be undone.'),
    );
    return [
      warning,
      lens(vscode.l10n.t('Show what was searched'), 'showSearched', subject, subject.statement.explanation),
      ...(isDeletable(subject) ? [remove] : []),
      keep,
    ];
  }
  if (kept)
    return [
      lens(
        withIcon('pin', vscode.l10n.t('Kept · Stop keeping')),
        'stopKeeping',
        subject,
        vscode.l10n.t('Check this statement again'),
      ),
    ];
  const [best] = evidence;
  // A description or index line only repeats its entry, whose lens is already shown there.
  const isSummary = subject.statement.kind === 'description' || subject.entry.kind === 'index';
  if (!halting || !best || isSummary || (source !== 'user' && source !== 'tool_result')) return [];
  const elsewhere = subject.statement.learnedIn !== undefined && vscode.l10n.t('learned in another project');
  const title = withIcon(
    SOURCES[source].icon,
    label(joined(supportOf(best), placeLabel(best), elsewhere, mark)),
  );
  return [lens(title, 'showEvidence', subject, best.excerpt)];
}

function opinionLenses(subject: StatementSubject): vscode.Command[] {
  const { opinion, findings, basis, kind } = subject.statement;
  const isFlagged = findings.some(({ rule }) => !isHealthRule(rule) && rule !== 'lock-broken');
  if (!opinion) {
    const tooltip = vscode.l10n.t('Ask your own model where this came from, and check its answer');
    return isFlagged && basis === 'transcript'
      ? [lens(vscode.l10n.t('Get a second opinion'), 'getSecondOpinion', subject, tooltip)]
      : [];
  }
  if (!isFlagged && (kind === 'description' || subject.entry.kind === 'index')) return [];
  const title = withIcon('comment-discussion', label(shortOpinion(opinion), MAX_OPINION_LENGTH));
  return [
    lens(title, opinion.quote === null ? 'showSearched' : 'showEvidence', subject, opinion.message),
    lens(
      vscode.l10n.t('Discard opinion'),
      'discardSecondOpinion',
      subject,
      vscode.l10n.t('Go back to the verdict without the model'),
    ),
  ];
}

/** A health finding involves no search, so its lens opens the quick fixes. */
function fixLenses(flag: Omit<vscode.Command, 'command'>, path: string, line: number): vscode.Command[] {
  const fix = { command: 'memblame.showFixes', arguments: [path, line] };
  return [
    { ...flag, ...fix },
    { ...fix, title: vscode.l10n.t('Fix…') },
  ];
}

function titleOf({ rule, rank }: Finding, { source, evidence }: Statement): string {
  if (rule !== 'unsupported-halt') return RULE_TITLES[rule];
  // With support that counts, the warning is about one clause.
  const { haltingSupport } = auditSettings();
  if (evidence.some((it) => haltingSupport.includes(it.source))) return vscode.l10n.t('Partly unsupported');
  if (source === 'user') return vscode.l10n.t('Only your messages support this');
  if (source !== 'assistant') return vscode.l10n.t('Only tool output supports this');
  // A minor finding is not counted as a warning, so it gets a different title.
  return rank === 'minor' ? vscode.l10n.t('Unsupported advice') : RULE_TITLES[rule];
}

/** An index line shows the lenses of the entries that it links to. */
function linkedEntryLenses(
  { store, entry, statement }: StatementSubject,
  topics: ReadonlyMap<string, Entry>,
): vscode.Command[] {
  if (entry.kind !== 'index') return [];
  const listed = statement.links.flatMap((file) => topics.get(file) ?? []);
  return listed.flatMap((topic) => {
    const subject = { store, entry: topic };
    const lenses = entryLenses(subject, listed.length > 1 ? `${topic.file}: ` : '');
    const flagged = topic.statements.filter(({ findings }) => findings.length > 0);
    const flag = flagOf(findingsOf(subject));
    if (!flag || statement.findings.length > 0) return lenses;
    const count =
      flagged.length === 1
        ? vscode.l10n.t('1 flagged statement')
        : vscode.l10n.t('{0} flagged statements', flagged.length);
    const title = withIcon(flag.icon, count);
    return [{ ...openCommand(pathOf(subject), flagged[0]?.line ?? 1), title }, ...lenses];
  });
}
