import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Workspace } from '../agents/agent';
import { layoutAt } from '../agents/registry';
import { memoized } from '../language/memoized';
import { loadOf } from '../memory/index-load';
import { isIndexFile } from '../memory/layout';
import { findingsOnStore } from '../rules/health-findings';
import { urgencyOf, type Finding, type RuleSettings } from '../rules/rule';
import type { WholeStore, WorkspaceOnDisk } from '../rules/store-rule';
import { isObject } from '../transcripts/json';
import type { DiskFacts } from './disk-facts';
import type { Entry, Store } from './report';
import type { StoreDocuments } from './statements';

/** Adds the findings on a store's health, and how full its index is. */
export function withHealth(
  store: Store,
  { documents, entries, isPartial }: Pick<StoreDocuments, 'documents' | 'entries' | 'isPartial'>,
  trace: WholeStore['trace'],
  request: { workspaces: readonly Workspace[]; settings: RuleSettings; disk: DiskFacts },
): Store {
  const reach = store.kind === 'memory' && !isPartial ? 'all' : 'secrets';
  const layout = layoutAt(store.path);
  const index = reach === 'all' ? documents.find(({ file }) => isIndexFile(file, layout)) : undefined;
  const limits = layout.index?.limits;
  const load = index && limits ? loadOf(index.text, limits) : null;
  const { disk } = request;
  const workspaces = request.workspaces
    .filter(({ path }) => disk.exists(path))
    .map(({ path }) => workspaceOnDisk(path, disk));
  const isOnDisk = (path: string): boolean =>
    disk.exists(join(store.path, path)) || workspaces.some(({ has }) => has(path));
  const whole = { documents, entries, index, load, trace, isOnDisk, workspaces };

  const found = findingsOnStore(whole, reach, request.settings);
  // `not-loaded` is about the whole file. On a statement, it would flag a correct line and offer to delete it.
  const onFile = found.filter(({ rule }) => rule === 'not-loaded');
  const byFile = new Map<string, Map<number, Finding[]>>();
  for (const { file, line, ...finding } of found.filter((one) => !onFile.includes(one))) {
    const lines = byFile.get(file) ?? new Map<number, Finding[]>();
    byFile.set(file, lines.set(line, [...(lines.get(line) ?? []), finding]));
  }
  const marked = store.entries.map((entry) => withFindings(entry, byFile.get(entry.file)));
  const loose = [...byFile].flatMap(([file, lines]) =>
    [...lines].flatMap(([line, findings]) => findings.map((finding) => ({ ...finding, file, line }))),
  );
  return {
    ...store,
    entries: marked,
    findings: [...store.findings, ...onFile, ...loose],
    ...(index && load && { index: { file: index.file, ...load } }),
  };
}

/** Moves the findings on each statement's lines from `lines` to the statement. Those of a kept statement are dropped. */
function withFindings(entry: Entry, lines: Map<number, Finding[]> | undefined): Entry {
  if (!lines?.size) return entry;
  const statements = entry.statements.map((statement) => {
    const taken: Finding[] = [];
    for (let line = statement.line; line <= statement.endLine; line++) {
      taken.push(...(lines.get(line) ?? []));
      lines.delete(line);
    }
    if (taken.length === 0 || statement.kept) return statement;
    const findings = [...statement.findings, ...taken].sort((a, b) => urgencyOf(a) - urgencyOf(b));
    return { ...statement, findings };
  });
  return { ...entry, statements };
}

function workspaceOnDisk(path: string, disk: DiskFacts): WorkspaceOnDisk {
  const has = (name: string): boolean => disk.exists(join(path, name));
  const scriptsIn = memoized((file): string[] | undefined => {
    const manifest: unknown = parse(disk.text(join(path, file)) ?? '');
    if (!isObject(manifest) || manifest.workspaces || has('pnpm-workspace.yaml')) return undefined;
    return Object.keys(isObject(manifest.scripts) ? manifest.scripts : {});
  });
  return { path, has, scripts: () => scriptsIn('package.json') };
}
