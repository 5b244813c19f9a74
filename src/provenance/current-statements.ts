import { addTo, groupBy } from '../language/groups';
import { memoized } from '../language/memoized';
import type { EntryStatement, ParsedEntry } from '../memory/entries';
import { statementKey, type ParsedStatement } from '../memory/statements';
import { summarizedFile } from './copies';
import { Originals } from './originals';
import type { WrittenStatement, WrittenStatements } from './written-statements';

export interface ParsedStore {
  readonly path: string;
  readonly entries: readonly ParsedEntry[];
}

/** A statement, with its write if one is on record. */
export interface StatementWithWrite {
  readonly statement: ParsedStatement;
  readonly version: WrittenStatement | undefined;
}

/** For text written in the index itself, a note is the statements within this many lines. */
const SECTION_REACH = 8;
/** A topic file is one note, unless it is so long that it is a collection. */
const TOPIC_REACH = 150;

/** The statements that are in memory today, joined to the versions that the transcripts know. */
export class CurrentStatements {
  readonly #versionOf = new Map<ParsedStatement, WrittenStatement>();
  /** The statements that have had a small edit since their write. */
  readonly #edited = new Set<ParsedStatement>();
  /** For each shortened statement, the full text that was written. */
  readonly #fullTexts = new Map<ParsedStatement, string>();
  readonly #renamed = new Set<ParsedStatement>();
  readonly #byFile = new Map<string, ParsedEntry[]>();
  readonly #unwritten = new Map<string, EntryStatement[]>();
  readonly #versions: WrittenStatements;
  /** Worked out once, since a file may have thousands of statements and each asks for its note. */
  readonly #contentOf = memoized((key) => {
    const entries = this.#byFile.get(key) ?? [];
    const statements = entries.flatMap((entry) => entry.statements);
    const remaining = new Set(statements.map((one) => this.versionOf(one)));
    return { statements, remaining, isTopic: entries.some(({ kind }) => kind === 'topic') };
  });

  constructor(stores: readonly ParsedStore[], versions: WrittenStatements) {
    this.#versions = versions;
    for (const { path, entries } of stores) {
      const byFile = new Map<string, EntryStatement[]>();
      for (const entry of entries) {
        const key = `${path}\0${entry.file}`;
        if (entry.kind !== 'index') addTo(this.#byFile, key, entry);
        byFile.set(entry.file, (byFile.get(entry.file) ?? []).concat(entry.statements));
      }
      for (const [file, statements] of byFile) this.#findWrites(path, file, statements);
      this.#followRenames(path, byFile);
      const inIndex = entries.flatMap(({ kind, statements }) => (kind === 'topic' ? [] : statements));
      this.#unwritten.set(
        path,
        inIndex.filter((statement) => !this.#versionOf.has(statement) && !statement.citation),
      );
    }
  }

  #findWrites(store: string, file: string, statements: readonly ParsedStatement[]): void {
    for (const statement of statements) {
      const version = this.#versions.find(store, file, statement);
      if (version) this.#versionOf.set(statement, version);
    }
    const inexact = statements.filter(({ text }) => !this.#versions.withText(store, file, text));
    if (inexact.length === 0) return;
    // A line that resembles one that is still in the file is a new line, not an edit.
    const remaining = new Set(statements.map((statement) => this.versionOf(statement)));
    const gone = this.#versions.of(store, file).filter((version) => !remaining.has(version));
    if (gone.length === 0) return;
    const originals = new Originals(gone, ({ statement }) => statement.text);
    for (const statement of inexact) {
      const longer = originals.shortenedTo(statement.text);
      const [version, holder] = [longer ?? originals.of(statement.text), this.versionOf(statement)];
      // A text that lost its full stop still matches its own call. If it matches another call, that call wrote it.
      if (!version || (holder && holder.write !== version.write)) continue;
      // What is left gets a search of its own: the person may have cut off just the part that was invented.
      this.#versionOf.set(statement, longer ? { ...longer, statement } : version);
      if (longer) this.#fullTexts.set(statement, longer.statement.text);
      else this.#edited.add(statement);
    }
  }

  /** A file was renamed by hand if most of its untraced statements were written to one file that is gone. */
  #followRenames(store: string, files: ReadonlyMap<string, readonly ParsedStatement[]>): void {
    const inLostFiles = groupBy(
      this.#versions.all.filter((version) => version.store === store && !files.has(version.file)),
      ({ statement }) => statementKey(statement.text),
    );
    if (inLostFiles.size === 0) return;
    for (const [file, statements] of files) {
      const untraced = statements.filter((statement) => !this.#versionOf.has(statement));
      const matches = untraced.flatMap(({ text }) => inLostFiles.get(statementKey(text)) ?? []);
      const [oldName] =
        [...groupBy(matches, (version) => version.file)].find(
          ([, { length }]) => length > untraced.length / 2,
        ) ?? [];
      if (oldName === undefined) continue;
      this.#findWrites(store, oldName, untraced);
      for (const statement of untraced) this.#renamed.add(statement);
      this.#byFile.set(`${store}\0${oldName}`, this.#byFile.get(`${store}\0${file}`) ?? []);
    }
  }

  /** All that was written to a file, including what is known only from its text today. */
  writtenTo(store: string, file: string): WrittenStatement[] {
    const today = (this.#byFile.get(`${store}\0${file}`) ?? []).flatMap(({ statements }) =>
      statements.flatMap((statement) => this.versionOf(statement) ?? []),
    );
    return [...new Set([...today, ...this.#versions.of(store, file)])];
  }

  /** A statement by which a written one can be traced, even if it is no longer in its file. */
  standInFor(version: WrittenStatement): ParsedStatement {
    const statement = { ...version.statement };
    this.#versionOf.set(statement, version);
    return statement;
  }

  fullTextOf(statement: ParsedStatement): string | undefined {
    return this.#fullTexts.get(statement);
  }

  isInRenamedFile(statement: ParsedStatement): boolean {
    return this.#renamed.has(statement);
  }

  versionOf(statement: ParsedStatement): WrittenStatement | undefined {
    return this.#versionOf.get(statement);
  }

  isEdited(statement: ParsedStatement): boolean {
    return this.#edited.has(statement);
  }

  /** Every statement that was written, deleted ones too. */
  get written(): WrittenStatement[] {
    return [...new Set([...this.#versions.all, ...this.#versionOf.values()])];
  }

  /** The index statements with no write on record, other than the lines that link to `file`. */
  unwrittenInIndex(store: string, file: string): EntryStatement[] {
    return (this.#unwritten.get(store) ?? []).filter(({ links }) => !links.includes(file));
  }

  /**
   * The note that a statement belongs to or summarizes, as it was at the write: the statements that are still
   * there, and the removed ones that the same session wrote.
   */
  noteAround(version: WrittenStatement): StatementWithWrite[] {
    const { store, statement, write, order } = version;
    const file = summarizedFile(version) ?? version.file;
    const { statements, remaining, isTopic } = this.#contentOf(`${store}\0${file}`);
    const center = file === version.file ? statement.line : 0;
    const today = statements
      .filter(({ line }) => Math.abs(line - center) <= (isTopic ? TOPIC_REACH : SECTION_REACH))
      .map((one) => ({ statement: this.versionOf(one)?.statement ?? one, version: this.versionOf(one) }));
    const gone = (isTopic ? this.#versions.of(store, file) : [])
      .filter((one) => one.write.at.session === write.at.session && !remaining.has(one))
      .map((one) => ({ statement: one.statement, version: one }));
    return [...today, ...gone].filter(
      ({ version: one }) => !one || one.order <= order || one.write.at.session === write.at.session,
    );
  }
}
