import { join, relative } from 'node:path';
import { t } from '@vscode/l10n';
import fastGlob from 'fast-glob';
import { noteFinder, type FileLine, type Note } from '../agents/notes';
import { notesIn } from '../agents/registry';
import { readStore } from '../audit/store-files';
import { fileChange, type FileChange, type Plan, type Removed } from '../edits/plan';
import { Refusal } from '../history/refusal';
import { repeats } from '../language/comparison/restating';
import { translate, type Translatable } from '../language/translatable';
import type { MemoryDocument } from '../memory/document';
import { bodyOf, entriesOf, type EntryStatement, type ParsedEntry } from '../memory/entries';
import { isExplanation } from '../memory/explanations';
import { isIndexFile, type Layout } from '../memory/layout';
import { resolverFor, type Resolve } from '../memory/links';
import { itemsBannedBy, parseMemory, type ParsedDocument } from '../memory/statements';
import { matchesAny } from '../transcripts/globs';
import { applicationsOf } from './applications';
import { countOfCopies, countOfStatementsIn, growthWarnings, nameOfEntry } from './deletion-wording';
import { FileDraft, linesIn } from './draft';
import { isEmptied } from './emptied';
import { leftoversOf, type DeletedText } from './leftovers';
import { listingsOf, trimSummary, unlist, type Listing } from './listings';
import { otherRemovedText } from './removed-text';
import { sectionLines } from './sections';
import { clauseCuts, outcomeForSummary, type BodySplit } from './summaries';
import { entriesAsShown, findEntry, findStatement, type Target } from './targets';

export interface StorePlan extends Omit<Plan, 'label' | 'stores' | 'keep' | 'unkeep'> {
  readonly store: string;
  readonly chosen: readonly DeletedText[];
  readonly remaining: readonly ParsedEntry[];
}

/** Works out what is deleted from one store along with the targets, from its files as they are now. */
export class StoreDeletion {
  readonly #store: string;
  readonly #layout: Layout;
  readonly #bytes: ReadonlyMap<string, Buffer>;
  readonly #entries: readonly ParsedEntry[];
  readonly #resolve: Resolve;
  readonly #listings: readonly Listing[];
  readonly #drafts = new Map<string, FileDraft>();
  readonly #goneEntries = new Set<ParsedEntry>();
  readonly #goneStatements = new Set<EntryStatement>();
  /** What the user chose, without the summaries that go along with it. */
  readonly #chosen = new Set<EntryStatement>();
  /** The listings that keep their link, and lose some of their summary. */
  readonly #trimmed = new Set<Listing>();
  /** The files whose links each listing loses. */
  readonly #goneLinks = new Map<Listing, Set<string>>();

  readonly #goneNotes = new Set<Note>();
  readonly #goneMarkers: FileLine[] = [];
  /** What goes only because it is a copy. */
  readonly #goneCopies = new Set<EntryStatement>();

  readonly #isMemory: boolean;

  /** The files of a folder of instruction files lose statements, and are never removed. */
  constructor(store: string, targets: readonly Target[], isInstructions: boolean) {
    const only = isInstructions ? targets.map(({ file }) => fastGlob.escapePath(file)) : undefined;
    const { layout, files, gaps } = readStore(store, only);
    this.#isMemory = !isInstructions;
    // An index that cannot be read cannot be edited, so it would keep repeating the deleted text.
    const isRead = (path: string): boolean => files.some(({ file }) => join(store, file) === path);
    const index = gaps.find(({ path }) => isIndexFile(relative(store, path), layout) && !isRead(path));
    if (index)
      throw new Refusal(
        t('Nothing was deleted, because {0} cannot be edited: {1}.', index.path, translate(index.reason)),
      );
    this.#store = store;
    this.#layout = layout;
    const documents = [
      ...files,
      ...(layout.quotingFiles && !only ? readStore(store, layout.quotingFiles).files : []),
    ];
    this.#bytes = new Map(documents.map(({ file, bytes }) => [file, bytes]));
    this.#entries = entriesAsShown(files, targets, layout);
    this.#resolve = resolverFor([...this.#bytes.keys()]);
    this.#listings = listingsOf(this.#entries, this.#resolve);
    for (const target of targets) this.#add(target);
    this.#dropCopies(notesIn({ path: store, documents, entries: this.#entries }));
  }

  #dropCopies(notes: readonly Note[]): void {
    const noteAt = noteFinder(notes);
    const copies = this.#entries.flatMap(({ file, statements }) =>
      statements.flatMap((statement) => {
        const note = noteAt({ file, line: statement.line });
        return note ? { statement, note } : [];
      }),
    );
    for (const { statement, note } of copies) if (!this.#stays(statement)) this.#goneNotes.add(note);
    const quoting = this.#cutQuotations();
    for (const { statement, note } of copies)
      if (this.#goneNotes.has(note) && this.#stays(statement) && !quoting.has(statement))
        this.#goneCopies.add(statement);
    for (const statement of this.#goneCopies) this.#goneStatements.add(statement);
  }

  /** Takes the deleted notes out of the lines that quote them, and gives the statements of those lines. */
  #cutQuotations(): Set<EntryStatement> {
    const quoting = new Set<EntryStatement>();
    for (const { file, line, without, markers } of [...this.#goneNotes].flatMap(
      ({ quotedIn = [] }) => quotedIn,
    )) {
      const statement = this.#entries
        .flatMap((entry) => (entry.file === file ? entry.statements : []))
        .find((one) => one.line === line);
      if (!statement) continue;
      quoting.add(statement);
      const text = this.#draft(file).text(line);
      const rest = this.#stays(statement) ? without(text) : null;
      if (rest === null) this.#goneMarkers.push(...markers);
      else if (rest !== text) this.#draft(file).cut(line, 0, text.length, rest);
      if (rest === null && this.#stays(statement)) this.#goneCopies.add(statement);
    }
    return quoting;
  }

  #add(target: Target): void {
    if ('entry' in target) {
      const entry = findEntry(target, this.#entries);
      if (!this.#isMemory && entry.kind === 'topic')
        throw new Refusal(
          t('{0} is an instruction file, so it cannot be deleted whole. Delete a line instead.', entry.file),
        );
      const body = bodyOf(entry.statements);
      for (const statement of body.length > 0 ? body : entry.statements) this.#chosen.add(statement);
      this.#dropEntry(entry);
    } else this.#dropStatement(findStatement(target, this.#entries));
  }

  plan(): StorePlan {
    for (const entry of this.#entries) {
      if (this.#isMemory && this.#isEmptied(entry)) this.#dropEntry(entry);
      else if (entry.kind === 'topic') this.#updateSummaries(entry);
    }
    const files = this.#changes();
    const remaining = entriesOf(this.#documentsAfter(files), this.#layout);
    const chosen = this.#entries.flatMap(({ kind, file, statements }) =>
      statements
        .filter((statement) => this.#chosen.has(statement))
        .map(({ text, links }) => ({ text, topics: kind === 'topic' ? [file] : links })),
    );
    const applications = this.#entries.flatMap((entry) =>
      applicationsOf(entry, this.#chosen).map(({ text }) => ({ file: entry.file, text })),
    );
    const listings = new Set([...this.#goneLinks.keys(), ...this.#trimmed]);
    return {
      store: this.#store,
      chosen,
      remaining,
      files,
      entries: this.#goneEntries.size,
      statements: this.#goneStatements.size,
      indexLines: [...listings].filter(({ statement }) => this.#stays(statement)).length,
      subjects: [
        ...this.#entries.flatMap((entry) => this.#subject(entry) ?? []),
        ...countOfCopies(this.#goneCopies.size),
      ],
      unlisted: this.#unlisted(remaining).map((file) => ({ store: this.#store, file })),
      leftovers: leftoversOf(this.#store, chosen, remaining, applications),
      removed: this.#removed(files),
      growsBack: growthWarnings([...this.#goneNotes]),
    };
  }

  #dropEntry(entry: ParsedEntry): void {
    this.#goneEntries.add(entry);
    for (const statement of entry.statements) this.#goneStatements.add(statement);
    if (entry.kind === 'topic') for (const listing of this.#listingsOf(entry)) this.#dropLink(listing, entry);
  }

  /** A topic's description and index line say the same thing twice, so deleting one deletes the other. */
  #dropStatement(statement: EntryStatement): void {
    this.#chosen.add(statement);
    this.#goneStatements.add(statement);
    // Without their heading, banned items would read as advice.
    const siblings = this.#entries.find(({ statements }) => statements.includes(statement))?.statements ?? [];
    for (const item of itemsBannedBy(statement, siblings)) this.#dropStatement(item);
    const listed = this.#listings.find((listing) => listing.statement === statement && listing.isIndexLine);
    const isSame = ({ text }: EntryStatement): boolean =>
      repeats(text, statement.text) || repeats(statement.text, text);
    for (const topic of this.#entries.filter(({ kind }) => kind === 'topic')) {
      const description = descriptionOf(topic);
      if (description !== statement && !listed?.files.includes(topic.file)) continue;
      if (description && isSame(description)) this.#goneStatements.add(description);
      for (const listing of this.#listingsOf(topic)) {
        if (listing.isIndexLine && isSame(listing.statement)) this.#dropLink(listing, topic);
      }
    }
  }

  /** Cuts the deleted text from a topic's description and index line. Each is removed if it sums up nothing that stays. */
  #updateSummaries(topic: ParsedEntry): void {
    const body = bodyOf(topic.statements);
    const split = {
      going: body.filter((one) => !this.#stays(one)).map(({ text }) => text),
      staying: body
        .filter((one) => this.#stays(one) && !isExplanation(one.text, this.#layout))
        .map(({ text }) => text),
    };
    if (split.going.length === 0) return;
    const description = descriptionOf(topic);
    if (description && this.#stays(description)) this.#updateDescription(topic.file, description, split);
    for (const listing of this.#listingsOf(topic).filter(({ isIndexLine }) => isIndexLine)) {
      const fate = outcomeForSummary(listing.statement.text, split);
      if (fate === 'goes') this.#dropLink(listing, topic);
      if (fate !== 'shrinks') continue;
      if (trimSummary(this.#draft(listing.index), listing, topic.file, split, this.#resolve))
        this.#trimmed.add(listing);
    }
  }

  #updateDescription(file: string, description: EntryStatement, split: BodySplit): void {
    const { line, text } = description;
    const fate = outcomeForSummary(text, split);
    if (fate === 'stays') return;
    const draft = this.#draft(file);
    // A folded or escaped value is not found, and is removed whole. So is a value whose rest would start with YAML syntax.
    const at = draft.text(line).lastIndexOf(text);
    const cuts = fate === 'shrinks' && at >= 0 ? clauseCuts(text, split) : undefined;
    if (!cuts || cuts.some(({ start, end }) => start === 0 && !/^[\p{L}\p{N}]/u.test(text.slice(end)))) {
      this.#goneStatements.add(description);
    } else for (const { start, end } of cuts.toReversed()) draft.cut(line, at + start, at + end);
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

  #isEmptied(entry: ParsedEntry): boolean {
    const goes = (statement: EntryStatement): boolean => !this.#stays(statement);
    return (
      entry.kind !== 'index' &&
      entry.statements.some(goes) &&
      isEmptied(entry, this.#parsed(entry.file), goes)
    );
  }

  #parsed(file: string): ParsedDocument {
    return parseMemory(this.#bytes.get(file)?.toString() ?? '');
  }

  /** The chosen statements, and then what goes with them: descriptions, index lines or parts of them, headings and code. */
  #removed(changes: readonly FileChange[]): Removed[] {
    const statements = this.#entries.flatMap(({ file, statements: all }) =>
      all.filter((statement) => !this.#stays(statement)).map((statement) => ({ file, ...statement })),
    );
    const chosen = new Set([...this.#chosen].map(({ text }) => text));
    statements.sort((a, b) => Number(chosen.has(b.text)) - Number(chosen.has(a.text)));
    const others = changes.flatMap(({ file, after }) => {
      const own = statements.filter((one) => one.file === file);
      const draft = after === null ? undefined : this.#draft(file);
      return otherRemovedText(this.#parsed(file), own, draft).map((one) => ({ file, ...one }));
    });
    return [...statements, ...others].map(({ file, line, text }) => ({
      store: this.#store,
      file,
      line,
      text,
    }));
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
        if (gone.length === 0) continue;
        const draft = this.#draft(entry.file);
        draft.remove(gone.flatMap(linesIn));
        draft.keepApart(entry.statements);
      }
    }
    const markers = [...this.#goneNotes].flatMap((note) => note.markers ?? []);
    for (const { file, line } of [...markers, ...this.#goneMarkers]) this.#draft(file).remove([line]);
    for (const [listing, files] of this.#goneLinks) {
      if (!removed.has(listing.index)) unlist(this.#draft(listing.index), listing, files, this.#resolve);
    }
    const change = (file: string, after: Buffer | null): FileChange =>
      fileChange({ store: this.#store, file }, this.#bytes.get(file) ?? null, after);
    // The index is written first. It is the file that the agent is most likely to be writing too.
    return [
      ...[...this.#drafts]
        .sort(([a], [b]) => Number(isIndexFile(b, this.#layout)) - Number(isIndexFile(a, this.#layout)))
        .filter(([file]) => !removed.has(file))
        .map(([file, draft]) => change(file, draft.toBytes())),
      ...[...removed].map((file) => change(file, null)),
    ].filter(({ before, after }) => before !== after);
  }

  #draft(file: string): FileDraft {
    const draft = this.#drafts.get(file) ?? new FileDraft(this.#bytes.get(file) ?? Buffer.alloc(0));
    this.#drafts.set(file, draft);
    return draft;
  }

  #documentsAfter(changes: readonly FileChange[]): MemoryDocument[] {
    const changed = new Map(changes.map(({ file, text }) => [file, text]));
    return [...this.#bytes].flatMap(([file, bytes]) => {
      if (matchesAny(this.#layout.quotingFiles ?? [], file)) return [];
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

  #subject(entry: ParsedEntry): Translatable | undefined {
    const count = entry.statements.filter((one) => !this.#stays(one) && !this.#goneCopies.has(one)).length;
    if (count === 0 && entry.statements.some((one) => this.#goneCopies.has(one))) return undefined;
    if (this.#goneEntries.has(entry)) return nameOfEntry(entry);
    return count > 0 ? countOfStatementsIn(entry, count) : undefined;
  }
}

function descriptionOf({ statements }: ParsedEntry): EntryStatement | undefined {
  return statements.find(({ kind }) => kind === 'description');
}
