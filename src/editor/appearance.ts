// The icons, colours and phrases that all views share. The returned text is not yet escaped.
import * as vscode from 'vscode';
import type { Entry, Evidence, Finding, Place, Source, Statement } from '../audit/report';
import {
  annotation,
  annotationParts,
  isMixed,
  sourceCounts,
  sourceLabel,
  sourceLabelOf,
} from '../audit/summary';
import { translatedLanguage } from '../language/locale';
import { shownOrigin, withoutLeadingCd } from '../language/shown-names';
import { isWarning } from '../rules/rule';
import { isCountedWarning } from './subject';

const MAX_ORIGIN_LENGTH = 100;

/** No source gets a check mark or green: knowing where a note came from does not make it right. */
export const SOURCES: Readonly<Record<Source, { icon: string; color: string; name: string }>> = {
  user: { icon: 'account', color: 'charts.blue', name: vscode.l10n.t('You') },
  tool_result: { icon: 'terminal', color: 'charts.purple', name: vscode.l10n.t('Tool results') },
  assistant: { icon: 'hubot', color: 'icon.foreground', name: vscode.l10n.t('The assistant alone') },
  unknown: { icon: 'note', color: 'descriptionForeground', name: vscode.l10n.t('Unknown') },
};

/**
 * The prefix of a row with no known source. Without one, the row's own text could be mistaken for a source
 * and line.
 */
export const NO_BLAME = '?';

export const WARNING = { icon: 'warning', color: 'problemsWarningIcon.foreground' };

export function flagOf(findings: readonly Finding[]): { icon: string; color: string } | undefined {
  if (findings.some(isCountedWarning)) return WARNING;
  if (findings.some(isWarning)) {
    return { icon: 'warning', color: 'descriptionForeground' };
  }
  return findings.length > 0 ? { icon: 'info', color: 'problemsInfoIcon.foreground' } : undefined;
}

/** As in `user · 3f2a91c0:412 · 3 days ago`, with the counts by source for an entry that mixes them. */
export function blameOf(item: Entry | Statement): string {
  const counts = 'statements' in item && sourceCounts(item);
  return joined(annotation(item, new Date()), counts);
}

/** The short form that fits a tree row, as in `user L412`. */
export function shortBlame(source: Source, written: Place | null): string {
  if (written) return vscode.l10n.t('{0} L{1}', sourceLabel(source), written.line);
  return source === 'unknown' ? NO_BLAME : sourceLabel(source);
}

export function shortBlameOf(entry: Entry): string {
  if (!isMixed(entry)) return shortBlame(entry.source, entry.written);
  return entry.written
    ? vscode.l10n.t('{0} L{1}', sourceLabelOf(entry), entry.written.line)
    : sourceLabelOf(entry);
}

export function sourceIconOf(entry: Entry): { icon: string; color?: string } {
  return isMixed(entry) ? { icon: 'pie-chart' } : SOURCES[entry.source];
}

/** What follows a row's title, as in `3f2a91c0:412 · 3 days ago`. */
export function blameDetails(item: Entry | Statement): string {
  return joined(...annotationParts(item, new Date()).details, 'statements' in item && sourceCounts(item));
}

export function countOfWarnings(count: number): string {
  return count === 1 ? vscode.l10n.t('1 warning') : vscode.l10n.t('{0} warnings', count);
}

/** Describes evidence without overstating it: a weak match never says "you said this". */
export function supportOf({ source, strength, tool, answers }: Evidence): string {
  if (source === 'user' && answers) return vscode.l10n.t('You answered the model');
  const sure = strength !== 'likely';
  const match = {
    quoted: vscode.l10n.t('quoted'),
    reworded: vscode.l10n.t('reworded'),
    likely: vscode.l10n.t('weak match'),
  }[strength];
  if (source === 'user')
    return sure
      ? vscode.l10n.t('You said this ({0})', match)
      : vscode.l10n.t('Possibly from something you said (weak match)');
  if (source !== 'tool_result') return vscode.l10n.t('Said earlier ({0})', match);
  const name = tool ?? vscode.l10n.t('tool');
  return sure
    ? vscode.l10n.t('From {0} output ({1})', name, match)
    : vscode.l10n.t('Possibly from {0} output (weak match)', name);
}

/** Formats a time, and omits the date if `previous` is on the same day. */
export function timeOf(time: string, previous?: string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return time;
  const sameDay = previous !== undefined && new Date(previous).toDateString() === date.toDateString();
  return date.toLocaleString(translatedLanguage(), {
    dateStyle: sameDay ? undefined : 'medium',
    timeStyle: 'short',
  });
}

/** Shortens a tool's file, command or URL for a heading. A path keeps its end, which is the part that differs. */
export function shortOrigin(origin: string): string {
  const parts = origin.split(/[\\/]/);
  const isPath = /^(?:~?\/|[A-Z]:)\S*$/i.test(origin);
  if (isPath && parts.length > 3) return `…/${parts.slice(-2).join('/')}`;
  const shown = withoutLeadingCd(shownOrigin(origin));
  return shown.length > MAX_ORIGIN_LENGTH ? `${shown.slice(0, MAX_ORIGIN_LENGTH)}…` : shown;
}

/** The translated name of a severity. A flag's icon has the same name as its severity. */
export function severityName(severity: string): string {
  return severity === 'warning' ? vscode.l10n.t('warning') : vscode.l10n.t('info');
}

/** What a flag's icon says, for a screen reader. */
export function accessibleNameOf(flag: { icon: string } | undefined): string | undefined {
  return flag && severityName(flag.icon);
}

export function joined(...parts: readonly (string | null | undefined | false)[]): string {
  return parts.filter(Boolean).join(' · ');
}
