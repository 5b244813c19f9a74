import { relative } from 'node:path';
import { readStore } from '../audit/store-files';
import { plural } from '../language/plural';
import { fileChange, type FileChange, type Plan } from '../edits/plan';
import { Refusal } from '../history/refusal';
import { isIndexFile, type MemoryDocument } from '../memory/document';
import { bodyOf, entriesOf, type EntryStatement, type ParsedEntry } from '../memory/entries';
import { resolverFor, type Resolve } from '../memory/links';
import { Draft, linesIn } from './draft';
import { leftoversOf } from './leftovers';
import { listingsOf, unlist, type Listing } from './listings';
import { sectionLines } from './sections';
import { goesWith } from './summaries';
import { findEntry, findStatement, type Target } from './targets';

export type StorePlan = Omit<Plan, 'label' | 'stores' | 'keep' | 'unkeep'>;

const CODE_FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(?:```|~~~)/m;

/** Works out what goes from one store along with the targets, from its files as they are now. */
export class StoreDeletion {
  readonly #store: string;
  readonly #bytes: ReadonlyMap<string, Buffer>;
  readonly #entries: readonly ParsedEntry[];
  readonly #resolve: Resolve;
  readonly #listings: readonly Listing[];
  readonly #drafts = new Map<string, Draft>();
  readonly #goneEntries = new Set<ParsedEntry>();
  readonly #goneStatements = new Set<EntryStatement>();
  /** The files whose links each listing loses. */
  readonly #goneLinks = new Map<Listing, Set<string>>();

  constructor(store: string) {
    const { files, gaps } = readStore(store);
    // Its line for the entry could not be taken out, and would go on saying what was deleted.
    const index = gaps.find(({ path }) => isIndexFile(relative(store, path)));
    if (index)
      throw new Refusal(`Nothing was deleted, because ${index.path} cannot be edited: ${index.reason}.`);
    this.#store = store;
    this.#bytes = new Map(files.map(({ file, bytes }) => [file, bytes]));
    this.#entries = entriesOf(files);
    this.#resolve = resolverFor([...this.#bytes.keys()]);
    this.#listings = listingsOf(this.#entries, this.#resolve);
  }

  add(target: Target): void {
    if ('entry' in target) this.#dropEntry(findEntry(target, this.#entries));
    else this.#dropStatement(findStatement(target, this.#entries));
  }

  plan(): StorePlan {
    for (const entry of this.#entries) if (this.#isEmptied(entry)) this.#dropEntry(entry);
    const files = this.#changes();
    const remaining = entriesOf(this.#documentsAfter(files));
    const gone = this.#entries.flatMap(({ kind, file, statements }) =>
      statements
        .filter((statement) => !this.#stays(statement))
        .map(({ text, links }) => ({ text, topics: kind === 'topic' ? [file] : links })),
    );
    return {
      files,
      entries: this.#goneEntries.size,
      statements: this.#goneStatements.size,
      indexLines: [...this.#goneLinks.keys()].filter(({ statement }) => this.#stays(statement)).length,
      subjects: this.#entries.flatMap((entry) => this.#subject(entry) ?? []),
      unlisted: this.#unlisted(remaining).map((file) => ({ store: this.#store, file })),
      leftovers: leftoversOf(this.#store, gone, remaining),
    };
  }

  #dropEntry(entry: ParsedEntry): void {
    this.#goneEntries.add(entry);
    for (const statement of entry.statements) this.#goneStatements.add(statement);
    if (entry.kind === 'topic') for (const listing of this.#listingsOf(entry)) this.#dropLink(listing, entry);
  }

  /** A topic's description and index line sum up its body. They go with a statement that they repeat. */
  #dropStatement(statement: EntryStatement): void {
    this.#goneStatements.add(statement);
    const listed = this.#listings.find((listing) => listing.statement === statement && listing.isIndexLine);
    for (const topic of this.#entries.filter(({ kind }) => kind === 'topic')) {
      const listsTopic = listed?.files.includes(topic.file) ?? false;
      if (!listsTopic && !topic.statements.includes(statement)) continue;
      const description = topic.statements.find(({ kind }) => kind === 'description');
      if (description && goesWith(description, statement, topic)) this.#goneStatements.add(description);
      for (const listing of this.#listingsOf(topic)) {
        if (listing.isIndexLine && goesWith(listing.statement, statement, topic))
          this.#dropLink(listing, topic);
      }
    }
  }

  #dropLink(listing: Listing, { file }: ParsedEntry): void {
    this.#goneLinks.set(listing, (this.#goneLinks.get(listing) ?? new Set<string>()).add(file));
  }

  #listingsOf({ file }: ParsedEntry): Listing[] {
    return this.#listings.filter(({ files }) => files.includes(file));
  }

  #stays(statement: EntryStatement): boolean {
    return !this.#goneStatements.has(statement);
  }

  #isEmptied({ kind, statements, text }: ParsedEntry): boolean {
    if (kind === 'index' || statements.every((statement) => this.#stays(statement))) return false;
    const left = bodyOf(statements).filter((statement) => this.#stays(statement));
    return left.every((statement) => statement.kind === 'heading') && !CODE_FENCE.test(text);
  }

  #changes(): FileChange[] {
    const removed = new Set<string>();
    const indexLines = this.#entries
      .flatMap(({ kind, statements }) => (kind === 'index' ? statements : []))
      .filter((statement) => this.#stays(statement));
    for (const entry of this.#entries) {
      const isGone = this.#goneEntries.has(entry);
      if (isGone && entry.kind === 'topic') removed.add(entry.file);
      else if (isGone) {
        const draft = this.#draft(entry.file);
        draft.remove(sectionLines(entry, draft.original, indexLines));
      } else {
        const gone = entry.statements.filter((statement) => !this.#stays(statement));
        if (gone.length > 0) this.#draft(entry.file).remove(gone.flatMap(linesIn));
      }
    }
    for (const [listing, files] of this.#goneLinks) {
      if (!removed.has(listing.index)) unlist(this.#draft(listing.index), listing, files, this.#resolve);
    }
    const change = (file: string, after: Buffer | null): FileChange =>
      fileChange({ store: this.#store, file }, this.#bytes.get(file) ?? null, after);
    // The index is written first. It is the file that the agent is most likely to be writing too.
    return [
      ...[...this.#drafts].map(([file, draft]) => change(file, draft.toBytes())),
      ...[...removed].map((file) => change(file, null)),
    ].filter(({ before, after }) => before !== after);
  }

  #draft(file: string): Draft {
    const draft = this.#drafts.get(file) ?? new Draft(this.#bytes.get(file) ?? Buffer.alloc(0));
    this.#drafts.set(file, draft);
    return draft;
  }

  #documentsAfter(changes: readonly FileChange[]): MemoryDocument[] {
    const changed = new Map(changes.map(({ file, text }) => [file, text]));
    return [...this.#bytes].flatMap(([file, bytes]) => {
      const text = changed.get(file);
      return text === null ? [] : [{ file, text: text ?? bytes.toString() }];
    });
  }

  #unlisted(remaining: readonly ParsedEntry[]): string[] {
    const before = new Set(this.#listings.flatMap(({ files }) => files));
    const after = new Set(listingsOf(remaining, this.#resolve).flatMap(({ files }) => files));
    return remaining
      .filter(({ kind, file }) => kind === 'topic' && before.has(file) && !after.has(file))
      .map(({ file }) => file);
  }

  #subject(entry: ParsedEntry): string | undefined {
    const name = entry.kind === 'section' ? `the section “${entry.title}” of ${entry.file}` : entry.file;
    if (this.#goneEntries.has(entry)) return name;
    const gone = entry.statements.filter((statement) => !this.#stays(statement));
    if (gone.length === 0) return undefined;
    return `${plural(gone.length, entry.kind === 'index' ? 'line' : 'statement')} of ${entry.file}`;
  }
}
