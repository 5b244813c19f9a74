import { spreadOf, type Descendant, type SelectedStatements } from '../audit/follow/spread';
import type { Audit } from '../audit/pipeline';
import type { Report } from '../audit/report';
import { planDeletion } from './deletion';
import type { Target } from './targets';

/** A statement that a delete offers to remove too. */
export type OfferedStatement = Pick<Descendant, 'store' | 'file' | 'id' | 'line'>;

/** The statements that were derived from the targets, and would remain after the targets are deleted. */
export async function descendantsOf(targets: readonly Target[], audit: Audit): Promise<Descendant[]> {
  const selections = targets.map((target) => selectionOf(target, audit.report));
  const isGoing = ({ store, file, line }: Descendant): boolean =>
    selections.some((one) => one.store === store && one.file === file && one.lines.includes(line));
  const all: Descendant[] = [];
  for (const selection of selections) all.push(...(await spreadOf(audit, selection, 'writers')).descendants);
  const others = [...new Map(all.map((one) => [one.id, one])).values()].filter((one) => !isGoing(one));
  // The deletion also takes a note's copies.
  const removed = others.length > 0 ? planDeletion(targets, audit.report.stores).removed : [];
  return others.filter(
    ({ store, file, line }) =>
      !removed.some((one) => one.store === store && one.file === file && one.line === line),
  );
}

/** Separates the descendants that can be deleted from those that are in a locked entry or link to one. */
export function splitByLocks<T extends OfferedStatement>(
  grown: readonly T[],
  stores: Report['stores'],
): { free: T[]; locked: T[] } {
  const locked = grown.filter(({ store, file, id }) => {
    const entries = stores.find(({ path }) => path === store)?.entries ?? [];
    const own = entries.find((entry) => entry.file === file && entry.statements.some((one) => one.id === id));
    const listed = own?.kind === 'index' ? own.statements.find((one) => one.id === id)?.links : [];
    return entries.some((entry) => entry.locked && (entry === own || listed?.includes(entry.file)));
  });
  return { free: grown.filter((one) => !locked.includes(one)), locked };
}

export function descendantTarget({ store, file, id, line }: OfferedStatement): Target {
  return { store, file, statement: id, line };
}

function selectionOf(target: Target, report: Report): SelectedStatements {
  const { store, file } = target;
  if ('statement' in target) return { store, file, lines: [target.line] };
  const entries = report.stores.find(({ path }) => path === store)?.entries ?? [];
  const entry = entries.find((one) => one.file === file && one.kind !== 'index' && one.hash === target.entry);
  return { store, file, lines: entry?.statements.map(({ line }) => line) ?? [] };
}
