// The icons, colours and phrases that all surfaces share. What is returned here is not yet escaped.
import * as vscode from 'vscode';
import type { Entry, Evidence, Finding, Source, Statement } from '../audit/report';
import { annotation, sourceCounts } from '../audit/summary';
import { isLoud } from './subject';

const MAX_ORIGIN_LENGTH = 100;

/** No source is a tick or is green: knowing where a note came from does not make it right. */
export const SOURCES: Readonly<Record<Source, { icon: string; color: string; name: string }>> = {
  user: { icon: 'account', color: 'charts.blue', name: 'You' },
  tool_result: { icon: 'terminal', color: 'charts.purple', name: 'Tool results' },
  assistant: { icon: 'hubot', color: 'icon.foreground', name: 'The assistant alone' },
  unknown: { icon: 'note', color: 'descriptionForeground', name: 'Unknown' },
};

export const WARNING = { icon: 'warning', color: 'problemsWarningIcon.foreground' };

export function flagOf(findings: readonly Finding[]): { icon: string; color: string } | undefined {
  if (findings.some(isLoud)) return WARNING;
  if (findings.some(({ severity }) => severity === 'warning')) {
    return { icon: 'warning', color: 'descriptionForeground' };
  }
  return findings.length > 0 ? { icon: 'info', color: 'problemsInfoIcon.foreground' } : undefined;
}

/** As in `user · 3f2a91c0:412 · 3 days ago`, with the counts by source for an entry that mixes them. */
export function blameOf(item: Entry | Statement): string {
  const counts = 'statements' in item && sourceCounts(item);
  return joined(annotation(item, new Date()), counts);
}

export function countOfWarnings(count: number): string {
  return count === 1 ? vscode.l10n.t('1 warning') : vscode.l10n.t('{0} warnings', count);
}

/** Claims no more than the strength of the match allows: a weak one never says "you said this". */
export function supportOf({ source, strength, tool }: Evidence): string {
  const sure = strength !== 'likely';
  if (source === 'user') return sure ? `You said this (${strength})` : 'Likely from something you said';
  if (source !== 'tool_result') return `Said earlier (${strength})`;
  const output = `${tool ?? 'tool'} output`;
  return sure ? `From ${output} (${strength})` : `Likely from ${output}`;
}

/** Without the date, if `previous` was on the same day. */
export function timeOf(time: string, previous?: string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return time;
  const sameDay = previous !== undefined && new Date(previous).toDateString() === date.toDateString();
  return date.toLocaleString(undefined, { dateStyle: sameDay ? undefined : 'medium', timeStyle: 'short' });
}

/** A tool's file, command or address, fit for a heading. What tells paths apart is at their end. */
export function shortOrigin(origin: string): string {
  const parts = origin.split(/[\\/]/);
  const isPath = /^(?:~?\/|[A-Z]:)\S*$/i.test(origin);
  if (isPath && parts.length > 3) return `…/${parts.slice(-2).join('/')}`;
  return origin.length > MAX_ORIGIN_LENGTH ? `${origin.slice(0, MAX_ORIGIN_LENGTH)}…` : origin;
}

export function joined(...parts: readonly (string | null | undefined | false)[]): string {
  return parts.filter(Boolean).join(' · ');
}
