import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { loadOf } from '../agents/claude-code/index-load';
import { memoized } from '../language/memoized';
import { notedAcross } from '../language/notebook';
import { isIndexFile } from '../memory/document';
import { findingsOnStore } from '../rules/health-findings';
import { urgencyOf, type Finding } from '../rules/rule';
import type { WholeStore, WorkspaceToday } from '../rules/store-rule';
import { textAt } from '../transcript/disk';
import { isObject } from '../transcript/json';
import { digest } from '../transcript/stamp';
import type { StoreDocuments } from './audit';
import type { Entry, Store } from './report';
import type { AuditRequest } from './request';

/** Adds the findings on a store's health, and how full its index is. */
export function withHealth(
  store: Store,
  { documents, entries, isPartial }: Pick<StoreDocuments, 'documents' | 'entries' | 'isPartial'>,
  trace: WholeStore['trace'],
  request: Pick<AuditRequest, 'workspaces' | 'settings'>,
): Store {
  const reach = store.kind === 'memory' && !isPartial ? 'all' : 'secrets';
  const index = reach === 'all' ? documents.find(({ file }) => isIndexFile(file)) : undefined;
  const load = index ? loadOf(index.text) : null;
  const workspaces = request.workspaces.filter(({ path }) => existsSync(path)).map(workspaceToday);
  const isOnDisk = (path: string): boolean =>
    existsSync(join(store.path, path)) || workspaces.some(({ has }) => has(path));
  let key: string | undefined;
  const remembered: WholeStore['remembered'] = (rule, work) => {
    key ??= digest(documents.map(({ file, text }) => `${file}\0${text}`).join('\0'));
    const texts = entries.flatMap(({ statements: [first] }) => first?.text ?? []);
    return notedAcross(`${rule} ${store.path}`, texts, key, work);
  };
  const whole = { documents, entries, load, trace, isOnDisk, workspaces, remembered };

  const found = findingsOnStore(whole, reach, request.settings);
  // The cut is about the file. On a statement it would put a warning, and a way to delete, on a blameless line.
  const onFile = found.filter(({ rule }) => rule === 'not-loaded');
  const byFile = new Map<string, Map<number, Finding[]>>();
  for (const { file, line, ...finding } of found.filter((one) => !onFile.includes(one))) {
    const lines = byFile.get(file) ?? new Map<number, Finding[]>();
    byFile.set(file, lines.set(line, [...(lines.get(line) ?? []), finding]));
  }
  const marked = store.entries.map((entry) => taking(entry, byFile.get(entry.file)));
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

/** Each statement takes the findings on its lines. A kept one takes them and shows none. */
function taking(entry: Entry, lines: Map<number, Finding[]> | undefined): Entry {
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

function workspaceToday({ path }: { readonly path: string }): WorkspaceToday {
  const has = memoized((name) => existsSync(join(path, name)));
  const scriptsIn = memoized((file): string[] | undefined => {
    const manifest: unknown = parse(textAt(join(path, file)) ?? '');
    if (!isObject(manifest) || manifest.workspaces || has('pnpm-workspace.yaml')) return undefined;
    return Object.keys(isObject(manifest.scripts) ? manifest.scripts : {});
  });
  return { path, has, scripts: () => scriptsIn('package.json') };
}
