import { join } from 'node:path';
import * as vscode from 'vscode';
import { loadingLabel } from '../../audit/loading-label';
import { SOURCE_ORDER, sourceLabel } from '../../audit/summary';
import { sumOf, type Period, type PeriodUnit } from '../../audit/usage/drift';
import type { UseKind } from '../../audit/usage/session-uses';
import type { EntryUsage, Usage } from '../../audit/usage/usage';
import { ageOf, describeCopies, loadsOf, usageNotes } from '../../audit/usage/wording';
import { countOfStatements } from '../../language/counts';
import { shownTitle } from '../../language/shown-names';
import { joined, SOURCES } from '../appearance';
import { showLine, showWords } from '../lineage/actions';
import type { ClickAction } from '../lineage/sketch';
import type { Cell, Column, UsagePicture } from './picture';

export interface Range {
  readonly label: string;
  readonly isChosen: boolean;
  readonly choose: ClickAction;
}

type Register = (action: ClickAction) => number;
const DATE_FORMATS: Readonly<Record<PeriodUnit, Intl.DateTimeFormatOptions>> = {
  hour: { month: 'short', day: 'numeric', hour: 'numeric' },
  day: { month: 'short', day: 'numeric' },
  week: { month: 'short', day: 'numeric' },
  month: { year: 'numeric', month: 'short' },
  year: { year: 'numeric' },
};
const CHART_TITLES: Readonly<Record<PeriodUnit, string>> = {
  hour: vscode.l10n.t('Current statements, by the hour in which they were learned'),
  day: vscode.l10n.t('Current statements, by the day on which they were learned'),
  week: vscode.l10n.t('Current statements, by the week in which they were learned'),
  month: vscode.l10n.t('Current statements, by the month in which they were learned'),
  year: vscode.l10n.t('Current statements, by the year in which they were learned'),
};

export function drawUsage(
  usage: Usage,
  ranges: readonly Range[],
  labelOf: (store: string) => string,
): { picture: UsagePicture; actions: Map<number, ClickAction> } {
  const actions = new Map<number, ClickAction>();
  const register: Register = (action) => actions.set(actions.size, action).size - 1;
  const { since, sessions, entries, drift, gaps } = usage;
  const dates = new Intl.DateTimeFormat(vscode.env.language, DATE_FORMATS[drift.unit]);
  const hasSeveralStores = entries.some(({ store }) => store !== entries[0]?.store);
  const counts = [
    vscode.l10n.t('Loaded'),
    vscode.l10n.t('Read'),
    vscode.l10n.t('Repeated'),
    vscode.l10n.t('Copied'),
  ];
  const picture: UsagePicture = {
    title: vscode.l10n.t('Usage'),
    ranges: ranges.map(({ label, isChosen, choose }) => ({ id: register(choose), label, isChosen })),
    empty: since
      ? vscode.l10n.t('Nothing is known to have been learned in this time.')
      : vscode.l10n.t('No memory was found for this project.'),
    chartTitle: CHART_TITLES[drift.unit],
    legend: [
      ...SOURCE_ORDER.map((source) => ({ source, name: SOURCES[source].name })),
      { source: 'halting', name: vscode.l10n.t('Halting') },
    ],
    columns: drift.periods.map((period) => columnOf(period, dates.format(new Date(period.start)), register)),
    tableTitle: since ? vscode.l10n.t('Entries with new statements') : vscode.l10n.t('Entries'),
    headings: [
      ...[vscode.l10n.t('Entry'), vscode.l10n.t('Learned')].map((text) => ({ text, isCount: false })),
      ...(sessions > 0 ? counts : []).map((text) => ({ text, isCount: true })),
    ],
    rows: entries.map((entry) => [
      ...aboutCells(entry, hasSeveralStores && labelOf(entry.store), register),
      ...(sessions > 0 ? countCells(entry, register) : []),
    ]),
    notes: [
      ...usageNotes(usage),
      ...(gaps.length > 0
        ? [vscode.l10n.t('Some files could not be read, so the counts may be too low.')]
        : []),
    ],
  };
  return { picture, actions };
}

function columnOf({ statements, halting, newHalting }: Period, label: string, register: Register): Column {
  const parts = SOURCE_ORDER.map((source) => ({
    source,
    count: statements[source],
    halting: halting[source],
  }));
  const total = sumOf(statements);
  return {
    label,
    summary: joined(
      label,
      countOfStatements(total),
      ...parts.map(({ source, count }) => count > 0 && vscode.l10n.t('{0} {1}', count, sourceLabel(source))),
      vscode.l10n.t('{0} halting', sumOf(halting)),
    ),
    total,
    parts,
    haltsHeading:
      newHalting.length > 0
        ? vscode.l10n.t('New halting statements: {0}', label)
        : vscode.l10n.t('No new halting statement: {0}', label),
    halts: newHalting.map(({ store, file, line, text, source }) => ({
      link: { id: register(showLine(join(store, file), line)), label: text },
      source,
      details: joined(sourceLabel(source), `${file}:${line}`),
    })),
  };
}

function aboutCells(entry: EntryUsage, storeLabel: string | false, register: Register): Cell[] {
  const { store, file, line, source, halting, loading, learned } = entry;
  const title = shownTitle(entry);
  const details = joined(
    storeLabel,
    source !== 'unknown' && sourceLabel(source),
    halting > 0 && vscode.l10n.t('{0} halting', halting),
    loadingLabel(loading),
    ...describeCopies(entry),
  );
  return [
    { text: title, sortBy: title, details, action: register(showLine(join(store, file), line)) },
    { text: ageOf(learned, new Date()), sortBy: learned ? Date.parse(learned.time) : 0 },
  ];
}

/** A click on a count shows its last use. */
function countCells(entry: EntryUsage, register: Register): Cell[] {
  const cell = (kind: UseKind, sortBy = entry[kind], text = String(sortBy)): Cell => {
    const last = entry.latest[kind];
    return { text, sortBy, action: last && register(showWords(last, last.text)) };
  };
  return [
    cell('loaded', entry.loaded + entry.probablyLoaded, loadsOf(entry)),
    cell('read'),
    cell('repeated'),
    cell('copied'),
  ];
}
