import { join } from 'node:path';
import * as vscode from 'vscode';
import { countFlaggedNotes, withoutCopies } from '../../audit/flagged-notes';
import type { Entry, Statement, Store } from '../../audit/report';
import { byUrgency } from '../../audit/summary';
import { groupBy } from '../../language/groups';
import { masked } from '../../language/secrets';
import { shownTitle } from '../../language/shown-names';
import { isWarning } from '../../rules/rule';
import { countOfWarnings, flagOf, joined, severityName } from '../appearance';
import { openCommand } from '../open-line';
import { label } from '../plain-text';
import { RULE_TITLES } from '../settings';
import { inSlices } from '../slices';
import type { Snapshot } from '../snapshot';
import { brokenLockOf, statementsOf } from '../subject';
import { entryRow, rowFindings, statementRow } from './entry-rows';
import { isFiltering, matching, type Filter } from './filter';
import type { Row } from './row';

/** A longer list starts closed, so that it does not push the entries out of sight. */
const MAX_OPEN_ROWS = 8;
const MAX_LEAD_LENGTH = 24;

/** One agent needs no row of its own. */
export async function memoryRows(snapshot: Snapshot, filter: Filter): Promise<Row[]> {
  const filled = snapshot.memory.filter(({ entries, findings }) => entries.length + findings.length > 0);
  const byAgent = [...groupBy(filled, ({ agent }) => agent)];
  if (byAgent.length < 2) return storeRows(filled, snapshot, filter);
  const rows = await Promise.all(byAgent.map(([, stores]) => storeRows(stores, snapshot, filter)));
  return byAgent.flatMap(([agent, stores], at) =>
    groupRow(stores, rows[at] ?? [], {
      key: agent,
      title: snapshot.locations.find((it) => it.agent === agent)?.agentName ?? agent,
      icon: { icon: 'robot' },
    }),
  );
}

async function storeRows(filled: readonly Store[], snapshot: Snapshot, filter: Filter): Promise<Row[]> {
  const byStore = await Promise.all(filled.map((store) => rowsIn(store, snapshot, filter)));
  if (!snapshot.needsStoreRows(filled.length)) return byStore.flat();
  return filled.flatMap((store, at) =>
    groupRow([store], byStore[at] ?? [], {
      key: store.path,
      title: snapshot.labelWithinAgent(store.path),
      icon: { icon: 'notebook' },
    }),
  );
}

function groupRow(stores: readonly Store[], rows: Row[], head: Pick<Row, 'key' | 'title' | 'icon'>): Row[] {
  const entries = stores
    .flatMap((store) => withoutCopies(store).entries)
    .filter(({ kind }) => kind !== 'index').length;
  const warnings = countFlaggedNotes(stores);
  const row = {
    ...head,
    description: joined(
      entries === 1 ? vscode.l10n.t('1 entry') : vscode.l10n.t('{0} entries', entries),
      warnings > 0 && countOfWarnings(warnings),
    ),
    tooltip: () => label(stores.map(({ path }) => path).join(', '), 1000),
    stores: stores.map(({ path }) => path),
    abilities: ['askable'] as const,
    children: () => rows,
    expanded: true,
  };
  return rows.length > 0 ? [row] : [];
}

/** Lists instruction files under one heading, by file name, since that is how people know them. */
export async function instructionRows(snapshot: Snapshot, filter: Filter): Promise<Row[]> {
  const stores = snapshot.report.stores.filter(({ kind }) => kind === 'instructions');
  const byStore = await Promise.all(stores.map((store) => rowsIn(store, snapshot, filter)));
  const rows = byStore.flat().map((row) => {
    if (!row.file) return row;
    const name = snapshot.nameOf(row.file);
    return { ...row, key: row.file.store + row.key, title: joined(name, row.lock?.section) };
  });
  if (rows.length === 0) return [];
  return [
    {
      key: 'instructions',
      title: vscode.l10n.t('Instruction files'),
      icon: { icon: 'book' },
      tooltip: () =>
        vscode.l10n.t(
          'The other files that an agent loads. People write these too, so only what an agent wrote is checked.',
        ),
      children: () => rows,
      expanded: rows.length <= MAX_OPEN_ROWS || isFiltering(filter),
    },
  ];
}

async function rowsIn(store: Store, snapshot: Snapshot, filter: Filter): Promise<Row[]> {
  const ordered = byUrgency(store.entries.filter((entry) => !isAllCopies(entry)));
  const entries = [
    ...ordered.filter(({ kind }) => kind !== 'index'),
    ...ordered.filter(({ kind }) => kind === 'index'),
  ];
  if (isFiltering(filter)) {
    const found = await inSlices(entries, (entry) => {
      const matches = matching(entry, filter);
      return matches.length > 0 ? [entryRow({ store, entry }, matches)] : [];
    });
    const rows = found.flat();
    return filter.only === 'flagged' && !filter.text ? [...rows, ...findingRows(store)] : rows;
  }
  const warned = entries.filter((entry) => rowFindings({ store, entry }).some(isWarning));
  const others = entries.filter((entry) => !warned.includes(entry));
  const isNoted = (entry: Entry): boolean => rowFindings({ store, entry }).length > 0;
  const rowOf = (entry: Entry): Row => entryRow({ store, entry });
  // An old store can have an info on most entries, so those go below the rules that restrict the agent.
  return [
    ...(await inSlices(warned, rowOf)),
    ...findingRows(store),
    ...worthALookRows(store, snapshot),
    ...(await inSlices(others.filter(isNoted), rowOf)),
    ...(await inSlices(
      others.filter((entry) => !isNoted(entry)),
      rowOf,
    )),
  ];
}

/** An entry with other statements too is shown whole, since deleting it deletes them all. */
function isAllCopies({ statements }: Entry): boolean {
  return statements.length > 0 && statements.every(({ isCopy }) => isCopy);
}

function findingRows(store: Store): Row[] {
  return store.findings.map((finding) => {
    const lock = brokenLockOf(store, finding);
    const file = { store: store.path, file: finding.file };
    const history = {
      title: vscode.l10n.t('Show File History'),
      command: 'memblame.showHistory',
      arguments: [{ file }],
    };
    return {
      key: `${finding.rule} ${finding.file}`,
      title: lock ? (lock.section ?? lock.file) : RULE_TITLES[finding.rule],
      description: joined(!lock && `${finding.file}:${finding.line}`, finding.message),
      icon: flagOf([finding]) ?? { icon: 'info' },
      accessibleName: severityName(finding.severity),
      // The locked file may no longer exist, so open its history instead.
      command: lock ? history : openCommand(join(store.path, finding.file), finding.line),
      file,
      lock,
      abilities: ['recorded', !!lock && 'locked', !!lock && 'broken'],
    };
  });
}

function worthALookRows(store: Store, { worthALook }: Snapshot): Row[] {
  const subjects = worthALook.length > 0 ? statementsOf(store) : [];
  const byId = new Map(subjects.map((subject) => [subject.statement.id, subject]));
  const halting = worthALook.flatMap((id) => byId.get(id) ?? []);
  if (halting.length === 0) return [];
  const children = (): Row[] =>
    halting.map(({ entry, statement }) => ({
      ...statementRow({ store, entry, statement }, orderIn(statement)),
      description: shownTitle(entry),
    }));
  return [
    {
      key: 'worth a look',
      title: vscode.l10n.t('Worth a look'),
      description:
        halting.length === 1
          ? vscode.l10n.t('1 unchecked rule')
          : vscode.l10n.t('{0} unchecked rules', halting.length),
      icon: { icon: 'eye' },
      tooltip: () =>
        vscode.l10n.t(
          'These tell the agent not to do something, and nothing on record says where they came from. They may well be your own rules, so none is a warning.',
        ),
      children,
      expanded: halting.length <= MAX_OPEN_ROWS,
    },
  ];
}

/** A row shows only the start of its text. If the order comes late in the statement, the text starts at the order. */
function orderIn({ text, orders }: Statement): string {
  const shown = masked(text);
  const start = shown.indexOf(orders[0] ?? '');
  return start > MAX_LEAD_LENGTH ? `…${shown.slice(start)}` : shown;
}
