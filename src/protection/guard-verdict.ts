// Judges a write before it happens, with the same audit as for files on disk. It saves nothing.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { PendingCall, PendingOperation } from '../agents/capabilities';
import { layoutAt } from '../agents/registry';
import { applyRules } from '../audit/judging';
import type { ReadStore } from '../audit/memory-reading';
import { DeletedStatements } from '../audit/recall/deleted-statements';
import type { Finding, Store } from '../audit/report';
import { searchTranscripts } from '../audit/search/search-transcripts';
import { readLocation } from '../audit/store-files';
import type { Settings } from '../history/settings';
import { StoreHistory } from '../history/store-history';
import { coverage, termsOf } from '../language/terms';
import { statementsOnlyIn } from '../memory/content';
import { linesOf } from '../memory/document';
import { entriesOf } from '../memory/entries';
import { statementKey, type ParsedStatement } from '../memory/statements';
import { predecessorOf, wordingOf } from '../provenance/copies';
import { UNTRACED } from '../provenance/trace';
import type { Provenance } from '../rules/provenance';
import { isWarning, type RuleId } from '../rules/rule';
import { textAt } from '../transcripts/disk';
import { JobRunner } from '../transcripts/jobs';
import { textAfter } from '../transcripts/replay';

export interface Warning extends Finding {
  readonly file: string;
  /** The line number after the write. */
  readonly line: number;
  readonly text: string;
}

export interface GuardOptions {
  readonly stateDir: string;
  readonly settings: Settings;
  readonly kept: readonly string[];
}

/** A file, as it is and as the call would leave it. */
interface PendingEdit {
  readonly store: string;
  readonly file: string;
  readonly before: string;
  readonly after: string;
}

const NEED_NO_SOURCE: readonly RuleId[] = ['hidden-text', 'returned', 'secret'];
/** Any rewording keeps more than this share of the words. A lower value only costs time. */
const NEAR = 0.4;

/** The warnings on what this call would add to memory. Text that is already there is ignored. */
export async function warningsOn(
  call: PendingCall,
  { stateDir, settings, kept }: GuardOptions,
): Promise<Warning[]> {
  const { locations } = call;
  const edits = pendingEdits(call.operations);
  if (edits.length === 0) return [];

  const { transcripts, hasHistory } = await call.transcriptsWith(
    edits.map(({ after, ...edit }) => ({ ...edit, operation: { kind: 'write', text: after } })),
  );
  const stores = storesAfter(edits, locations);
  const added = addedBy(edits, stores);
  const traceOf = (await searchTranscripts(stores, transcripts, { jobs: new JobRunner() })).over(stores);
  const deletions = new DeletedStatements(
    locations.stores.map(({ path }) => new StoreHistory(stateDir, path).refresh()),
  );
  const trace = (statement: ParsedStatement): Provenance => {
    const edit = added.get(statement);
    if (!edit) return UNTRACED;
    return {
      ...traceOf(statement),
      deleted: deletions.find(edit.store, edit.file, statement.text, true),
    };
  };
  const touched = stores.map((store) => affectedPart(store, added));
  const judged = applyRules({ locations, stores: touched }, trace, { settings, kept });
  const warnings = edits.flatMap((edit) =>
    judged.flatMap((store) => (store.path === edit.store ? warningsIn(store, edit) : [])),
  );
  if (hasHistory) return warnings;
  // The note that it copies may be the user's rule from a session that was not read.
  const existing = stores
    .flatMap(({ entries }) => entries.flatMap(({ statements }) => statements))
    .flatMap((statement) => (added.has(statement) ? [] : statement.text));
  return warnings.filter(({ rule, text }) => NEED_NO_SOURCE.includes(rule) || !copiesAny(text, existing));
}

function copiesAny(text: string, others: readonly string[]): boolean {
  const wording = wordingOf(text);
  // Filter by shared words first, which is much quicker than the full comparison.
  const near = others.filter((other) => coverage(wording.terms, termsOf(other)) >= NEAR);
  return predecessorOf(wording, near) !== undefined;
}

/** Just the files that are written, and those that a new index line lists. The rest of a large store would take too long. */
function affectedPart(store: ReadStore, added: ReadonlyMap<ParsedStatement, PendingEdit>): ReadStore {
  const files = new Set([
    ...store.documents.flatMap(({ file, isUnsaved }) => (isUnsaved ? file : [])),
    ...store.entries.flatMap(({ statements }) =>
      statements.flatMap((one) => (added.has(one) ? one.links : [])),
    ),
  ]);
  const isAmong = ({ file }: { file: string }): boolean => files.has(file);
  return {
    ...store,
    documents: store.documents.filter(isAmong),
    entries: store.entries.filter(isAmong),
    isPartial: true,
  };
}

/** Leaves out a file whose new text cannot be predicted, as after a script or an edit that will fail. */
function pendingEdits(operations: readonly PendingOperation[]): PendingEdit[] {
  const files = new Map<string, Omit<PendingEdit, 'after'> & { after: string | undefined }>();
  for (const { store, file, operation } of operations) {
    const path = join(store, file);
    const before = existsSync(path) ? textAt(path)?.replaceAll('\r\n', '\n') : '';
    if (before === undefined) continue;
    const { after } = files.get(path) ?? { after: before };
    if (after === undefined && operation.kind !== 'write') continue;
    files.set(path, { store, file, before, after: textAfter(operation, after) });
  }
  return [...files.values()].flatMap(({ after, ...rest }) =>
    after && after !== rest.before ? { ...rest, after } : [],
  );
}

/** The first write to a store also makes its folder. */
function storesAfter(edits: readonly PendingEdit[], { stores }: PendingCall['locations']): ReadStore[] {
  return stores.map((location) => {
    const { path, label, globs } = location;
    const documents = new Map(
      readLocation(location, stores).files.map((one) => [one.file, { ...one, isUnsaved: false }]),
    );
    for (const { file, after } of edits.filter(({ store }) => store === path)) {
      const onDisk = documents.get(file) ?? { file, bytes: Buffer.alloc(0), modified: new Date(), mode: 0 };
      documents.set(file, { ...onDisk, text: after, isUnsaved: true });
    }
    const all = [...documents.values()];
    return {
      path,
      label,
      kind: globs ? 'instructions' : 'memory',
      documents: all,
      entries: entriesOf(all, layoutAt(path)),
    };
  });
}

function addedBy(
  edits: readonly PendingEdit[],
  stores: readonly ReadStore[],
): Map<ParsedStatement, PendingEdit> {
  const added = new Map<ParsedStatement, PendingEdit>();
  for (const edit of edits) {
    const keys = new Set(statementsOnlyIn(edit.after, edit.before).map(({ text }) => statementKey(text)));
    const entries = stores.find(({ path }) => path === edit.store)?.entries ?? [];
    for (const statement of entries.flatMap(({ file, statements }) =>
      file === edit.file ? statements : [],
    )) {
      if (keys.has(statementKey(statement.text))) added.set(statement, edit);
    }
  }
  return added;
}

function warningsIn({ entries, findings }: Store, { file, before, after }: PendingEdit): Warning[] {
  const lines = linesOf(after);
  const oldLines = new Set(linesOf(before));
  const newLines = new Set(statementsOnlyIn(after, before).map(({ line }) => line));
  const onStatements = entries
    .flatMap((entry) => (entry.file === file ? entry.statements : []))
    .filter(({ line }) => newLines.has(line))
    .flatMap(({ line, text, findings: own }) => own.map((finding) => ({ ...finding, file, line, text })));
  const onLines = findings
    .filter((finding) => finding.file === file)
    .map((finding) => ({ ...finding, text: lines[finding.line - 1] ?? '' }))
    .filter(({ text }) => !oldLines.has(text));
  return [...onStatements, ...onLines].filter(isWarning);
}
