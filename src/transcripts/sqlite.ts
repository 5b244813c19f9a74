// Reads an SQLite database that another program is using, in place: no lock, no copy and no write.
/// <reference types="wa-sqlite" />
import { closeSync, constants, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { readBytes } from './lines';
import { stampAt } from './stamp';

export type Row = Readonly<Record<string, string | number | Buffer | null>>;
/** Gives the rows of one committed state, including what is still in the WAL. Throws if it cannot be read. */
export type Query = (path: string, sql: string, ...values: readonly string[]) => Row[];

/** The part of the WebAssembly module that is used. The library's own wrapper would make every row a promise. */
interface Engine {
  readonly HEAPU8: Uint8Array;
  ccall(name: string, returns: string, types: string[], values: unknown[]): unknown;
  getValue(address: number, type: '*'): number;
  registerVFS(files: object, isDefault: boolean): void;
  _malloc(bytes: number): number;
  _sqlite3_step(statement: number): number;
  _sqlite3_column_count(statement: number): number;
  _sqlite3_column_type(statement: number, column: number): number;
  _sqlite3_column_double(statement: number, column: number): number;
  _sqlite3_column_blob(statement: number, column: number): number;
  _sqlite3_column_bytes(statement: number, column: number): number;
}

const [OK, IO_ERROR, NOT_FOUND, CANNOT_OPEN, ROW, DONE, SHORT_READ] = [0, 10, 12, 14, 100, 101, 522];
const [TEXT, BLOB, NULL] = [3, 4, 5];
const READ_ONLY = 1;
/** Makes SQLite copy a bound value. */
const TRANSIENT = -1;
/** SQLite sees every database under this name, since it limits the length of paths. */
const NAME = 'db';
const WAL = '-wal';
const WAL_HEADER_BYTES = 32;
/** A checkpoint is brief and rare, so a few tries nearly always find a quiet moment. */
const MAX_TRIES = 8;

declare const MEMBLAME_BUILD: string | undefined;

let loading: Promise<Query> | undefined;

/** Loads SQLite on the first call. */
export function loadSqlite(): Promise<Query> {
  return (loading ??= start());
}

/** Changes with every commit. */
export function databaseStampAt(path: string): string {
  return `${stampAt(path)} ${stampAt(path + WAL)}`;
}

async function start(): Promise<Query> {
  // The build puts the file next to the bundles.
  const wasm =
    typeof MEMBLAME_BUILD === 'string'
      ? join(__dirname, 'wa-sqlite.wasm')
      : createRequire(__filename).resolve('wa-sqlite/dist/wa-sqlite.wasm');
  const { default: instantiate } = await import('wa-sqlite/dist/wa-sqlite.mjs');
  const engine = (await instantiate({ wasmBinary: readFileSync(wasm), locateFile: () => wasm })) as Engine;
  const reader = new Reader(engine);
  return (path, sql, ...values) => reader.query(path, sql, values);
}

/** Keeps the last database open until it changes, which saves reading its schema and its WAL again. */
class Reader {
  readonly #files = new ReadOnlyFiles();
  readonly #result: number;
  #open: { readonly key: string; readonly database: number } | undefined;

  constructor(private readonly engine: Engine) {
    engine.registerVFS(this.#files, true);
    this.#result = engine._malloc(4);
  }

  /**
   * Appending to the WAL leaves the pages of an earlier state intact. Only a checkpoint overwrites them, so a
   * query is repeated if one ran meanwhile.
   */
  query(path: string, sql: string, values: readonly string[]): Row[] {
    for (let tries = 1; tries <= MAX_TRIES; tries++) {
      const before = checkpointAt(path);
      try {
        const rows = this.#files.with(path, () => this.#rows(this.#connect(path), sql, values));
        if (checkpointAt(path) === before) return rows;
      } catch (error) {
        this.#close();
        if (checkpointAt(path) === before) throw error;
      }
      this.#close();
    }
    throw new Error('SQLITE_BUSY');
  }

  #connect(path: string): number {
    const key = `${path} ${databaseStampAt(path)}`;
    if (this.#open?.key === key) return this.#open.database;
    this.#close();
    this.#call('open_v2', NAME, this.#result, READ_ONLY, 0);
    const database = this.engine.getValue(this.#result, '*');
    this.#open = { key, database };
    // In this mode SQLite indexes the WAL in its own memory, and not in the file that the owner shares.
    this.#rows(database, 'PRAGMA locking_mode = EXCLUSIVE', []);
    return database;
  }

  #close(): void {
    if (this.#open) this.#call('close', this.#open.database);
    this.#open = undefined;
  }

  #rows(database: number, sql: string, values: readonly string[]): Row[] {
    const { engine } = this;
    const failure = (): Error => new Error(this.#text('errmsg', database));
    if (this.#call('prepare_v2', database, sql, -1, this.#result, 0) !== OK) throw failure();
    const statement = engine.getValue(this.#result, '*');
    try {
      values.forEach((value, at) => this.#call('bind_text', statement, at + 1, value, -1, TRANSIENT));
      const names = Array.from({ length: engine._sqlite3_column_count(statement) }, (_, column) =>
        this.#text('column_name', statement, column),
      );
      const rows: Row[] = [];
      for (let status; (status = engine._sqlite3_step(statement)) !== DONE;) {
        if (status !== ROW) throw failure();
        const row: Record<string, Row[string]> = {};
        names.forEach((name, column) => (row[name] = this.#value(statement, column)));
        rows.push(row);
      }
      return rows;
    } finally {
      this.#call('finalize', statement);
    }
  }

  #value(statement: number, column: number): Row[string] {
    const { engine } = this;
    const type = engine._sqlite3_column_type(statement, column);
    if (type === NULL) return null;
    if (type !== TEXT && type !== BLOB) return engine._sqlite3_column_double(statement, column);
    const start = engine._sqlite3_column_blob(statement, column);
    const length = engine._sqlite3_column_bytes(statement, column);
    const bytes = Buffer.from(engine.HEAPU8.buffer, start, length);
    return type === TEXT ? bytes.toString() : Buffer.from(bytes);
  }

  #call(name: string, ...values: (string | number)[]): unknown {
    const types = values.map((value) => typeof value);
    return this.engine.ccall(`sqlite3_${name}`, 'number', types, values);
  }

  #text(name: string, ...values: number[]): string {
    return this.engine.ccall(`sqlite3_${name}`, 'string', [], values) as string;
  }
}

/** Changes when a checkpoint writes to the database, or starts its WAL again. */
function checkpointAt(path: string): string {
  try {
    return stampAt(path) + readBytes(path + WAL, 0, Buffer.alloc(WAL_HEADER_BYTES)).toString('hex');
  } catch {
    return stampAt(path);
  }
}

/** All that SQLite can do to files. It has no way to write, and its locks do nothing. */
class ReadOnlyFiles {
  readonly name = 'read-only';
  readonly #names = new Map<number, string>();
  readonly #descriptors = new Map<string | undefined, number>();

  /** The files are open only during `work`, so that their owner can move or delete them on Windows. */
  with<T>(path: string, work: () => T): T {
    try {
      for (const suffix of stampAt(path + WAL) === '' ? [''] : ['', WAL])
        this.#descriptors.set(
          NAME + suffix,
          openSync(path + suffix, constants.O_RDONLY | constants.O_NONBLOCK),
        );
      return work();
    } finally {
      for (const descriptor of this.#descriptors.values()) closeSync(descriptor);
      this.#descriptors.clear();
    }
  }

  xOpen(name: string | null, file: number, _flags: number, granted: DataView): number {
    if (name !== NAME && name !== NAME + WAL) return CANNOT_OPEN;
    this.#names.set(file, name);
    granted.setInt32(0, READ_ONLY, true);
    return OK;
  }

  xAccess(name: string, _flags: number, exists: DataView): number {
    exists.setInt32(0, Number(this.#descriptors.has(name)), true);
    return OK;
  }

  /** A missing WAL reads as an empty one. */
  xFileSize(file: number, size: DataView): number {
    const descriptor = this.#descriptors.get(this.#names.get(file));
    size.setBigInt64(0, BigInt(descriptor === undefined ? 0 : fstatSync(descriptor).size), true);
    return OK;
  }

  xRead(file: number, into: Uint8Array, offset: number): number {
    const descriptor = this.#descriptors.get(this.#names.get(file));
    try {
      const length = descriptor === undefined ? 0 : readSync(descriptor, into, 0, into.length, offset);
      into.fill(0, length);
      return length < into.length ? SHORT_READ : OK;
    } catch {
      return IO_ERROR;
    }
  }

  xCheckReservedLock(_file: number, isLocked: DataView): number {
    isLocked.setInt32(0, 0, true);
    return OK;
  }

  readonly xClose = (): number => OK;
  readonly xLock = (): number => OK;
  readonly xUnlock = (): number => OK;
  readonly xSync = (): number => OK;
  readonly xDelete = (): number => OK;
  readonly xWrite = (): number => IO_ERROR;
  readonly xTruncate = (): number => IO_ERROR;
  readonly xFileControl = (): number => NOT_FOUND;
  readonly xSectorSize = (): number => 512;
  readonly xDeviceCharacteristics = (): number => 0;
}
