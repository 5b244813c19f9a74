import { join } from 'node:path';
import type { Locations, StoreLocation } from '../agents/agent';
import { noteFinder, type Note } from '../agents/notes';
import { notesIn } from '../agents/registry';
import { credentialsIn } from '../language/secrets';
import { msg } from '../language/translatable';
import { entriesOf, type ParsedEntry } from '../memory/entries';
import { MAX_NESTING, MAX_QUOTATION_NESTING } from '../memory/limits';
import { parseMemory } from '../memory/statements';
import { isFolder } from '../transcripts/disk';
import type { Gap } from '../transcripts/event';
import type { StoreDocuments } from './statements';
import { readLocation, type StoreFile, type UnparsedFile } from './store-files';

export interface ReadStore extends StoreDocuments {
  /** `text` includes unsaved edits, and `bytes` are those on disk. */
  readonly documents: readonly (StoreFile & { readonly isUnsaved: boolean })[];
}

/** The memory and instruction files of a workspace, at one moment. */
export interface Memory {
  readonly locations: Locations;
  /** Only those that exist. */
  readonly stores: readonly ReadStore[];
  /** By the path of their store. */
  readonly unparsed: ReadonlyMap<string, readonly UnparsedFile[]>;
  readonly gaps: readonly Gap[];
  /** The credentials that the files name. They are masked in all excerpts, where they may not look like secrets. */
  readonly credentials: readonly string[];
}

/** `unsaved` is text to use in place of what is on disk, by absolute path. */
export function readStores(locations: Locations, unsaved: Readonly<Record<string, string>> = {}): Memory {
  const gaps = [...locations.gaps];
  const unparsed = new Map<string, UnparsedFile[]>();
  const storeAt = (location: StoreLocation): ReadStore => {
    const { agent, path, label, globs } = location;
    const read = readLocation(location, locations.stores);
    const documents = read.files.map((file) => {
      const text = unsaved[join(path, file.file)];
      return { ...file, text: text ?? file.text, isUnsaved: text !== undefined };
    });
    unparsed.set(path, read.unparsed);
    gaps.push(...read.gaps, ...documents.flatMap(({ file, text }) => nestingGap(join(path, file), text)));
    const entries = entriesOf(documents, read.layout);
    const notes = notesIn({ path, documents, entries }, locations);
    return {
      agent,
      path,
      label,
      kind: globs ? 'instructions' : 'memory',
      documents,
      entries: withoutOtherProjects(entries, notes),
      notes,
    };
  };
  const stores = locations.stores
    .filter(({ path }) => isFolder(path))
    .map(storeAt)
    .filter(({ kind, documents }) => kind === 'memory' || documents.length > 0);
  const credentials = stores.flatMap(({ documents }) => documents.flatMap(({ text }) => credentialsIn(text)));
  return { locations, stores, unparsed, gaps, credentials: [...new Set(credentials)] };
}

function withoutOtherProjects(entries: ParsedEntry[], notes: readonly Note[]): ParsedEntry[] {
  const hidden = notes.filter(({ isForOtherProjects }) => isForOtherProjects);
  if (hidden.length === 0) return entries;
  const noteAt = noteFinder(hidden);
  return entries.flatMap((entry) => {
    const statements = entry.statements.filter(({ line }) => !noteAt({ file: entry.file, line }));
    return statements.length > 0 ? { ...entry, statements } : [];
  });
}

export function originSessionsOf({ stores }: Memory): string[] {
  return stores.flatMap(({ entries }) => entries.flatMap(({ originSession }) => originSession ?? []));
}

function nestingGap(path: string, text: string): Gap[] {
  const line = parseMemory(text).tooDeepAt;
  if (line === undefined) return [];
  const reason = msg(
    'nested over the limit of {0} levels of lists or {1} of quotations, so it may not be read past this line',
    MAX_NESTING,
    MAX_QUOTATION_NESTING,
  );
  return [{ path, line, reason }];
}
