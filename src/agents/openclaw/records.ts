// Reads a transcript's records, which are alike in a file, a compressed file and a database.
import { decompress } from 'fzstd';
import type { Translatable } from '../../language/translatable';
import { compressedLinesFrom } from '../../transcripts/compressed-lines';
import { storageOf } from '../../transcripts/database-transcripts';
import type { Position } from '../../transcripts/event';
import { string, type Json } from '../../transcripts/json';
import { linesFrom, START, type Cursor } from '../../transcripts/lines';
import { loadSqlite, type Query, type Row } from '../../transcripts/sqlite';
import { sessionIdOf, UNKNOWN_VERSION } from './transcript-list';

/** In a database, `line` is the row's `seq` + 1, as in OpenClaw's own citations, and `offset` is 0. */
export interface RawRecord extends Cursor {
  /** Undefined if it is too large, or cannot be decompressed. */
  readonly text: string | undefined;
  /** For a line of a file: each byte as one character. That is much quicker to make, and enough to look for ASCII. */
  readonly latin1?: string | undefined;
  readonly next: Cursor;
  /** For a compressed row: its size, and JSON with its role and ids, which can be read without decompressing it. */
  readonly outline?: { readonly bytes: number; readonly json: string } | undefined;
}

const ROWS_PER_QUERY = 200;
const HEAD_LENGTH = 400;
const LABEL_LENGTH = 8;
const LATEST_VERSION = 4;
const UTF8 = new TextDecoder();

/** The records from a cursor on. Reading them throws if the transcript cannot be read. */
export async function recordsFrom(transcript: string, from: Cursor = START): Promise<Iterable<RawRecord>> {
  const { file, sessionId } = storageOf(transcript);
  if (sessionId !== undefined) return rowsFrom(await loadSqlite(), file, sessionId, from);
  return linesOf(file, from);
}

function* rowsFrom(query: Query, path: string, sessionId: string, from: Cursor): Generator<RawRecord, void> {
  for (let seq = from.line - 1, count = ROWS_PER_QUERY; count === ROWS_PER_QUERY;) {
    const rows = query(
      path,
      `SELECT * FROM transcript_events WHERE session_id = ? AND seq >= ? ORDER BY seq LIMIT ${ROWS_PER_QUERY}`,
      sessionId,
      String(seq),
    );
    if (rows.length === 0 && seq === 0) throw Object.assign(new Error('no such session'), { code: 'ENOENT' });
    for (const row of rows) {
      seq = Number(row.seq) + 1;
      yield new RowRecord(seq, row);
    }
    count = rows.length;
  }
}

class RowRecord implements RawRecord {
  readonly offset = 0;
  readonly next: Cursor;
  readonly outline: RawRecord['outline'];
  #text: string | undefined;

  constructor(
    readonly line: number,
    private readonly row: Row,
  ) {
    const json = string(row.navigation_json);
    this.next = { line: line + 1, offset: 0 };
    this.outline = json === undefined ? undefined : { bytes: Number(row.event_utf8_bytes), json };
  }

  get text(): string | undefined {
    try {
      return (this.#text ??=
        string(this.row.event_json) ?? UTF8.decode(decompress(this.row.event_zstd as Buffer)));
    } catch {
      return undefined;
    }
  }
}

function* linesOf(path: string, from: Cursor): Generator<RawRecord, void> {
  const lines = path.endsWith('.zst') ? compressedLinesFrom(path) : linesFrom(path, from);
  for (const { bytes, line, offset, next } of lines)
    if (line >= from.line) yield new LineRecord(line, offset, next, bytes?.toString('latin1'));
}

class LineRecord implements RawRecord {
  #text: string | undefined;

  constructor(
    readonly line: number,
    readonly offset: number,
    readonly next: Cursor,
    readonly latin1: string | undefined,
  ) {}

  get text(): string | undefined {
    return (this.#text ??= this.latin1 && Buffer.from(this.latin1, 'latin1').toString());
  }
}

/** Whether a record has a role, without parsing it. The role comes before the content. */
export function hasRole(raw: RawRecord, role: string): boolean {
  return (
    (raw.outline?.json ?? (raw.latin1 ?? raw.text)?.slice(0, HEAD_LENGTH))?.includes(`"role":"${role}"`) ===
    true
  );
}

/** A later format may record the user's words in a way that this one does not. */
export function versionProblemIn({ type, version }: Json): Translatable | undefined {
  return type === 'session' && Number(version) > LATEST_VERSION ? UNKNOWN_VERSION : undefined;
}

/** The position before a transcript's first record. */
export function startOf(transcript: string, session = transcript): Position {
  const label = sessionIdOf(transcript).slice(0, LABEL_LENGTH);
  return { session, transcript, label, line: START.line, offset: 0, record: null, time: 0 };
}

/** A record with no time of its own takes that of an `earlier` position in its transcript. */
export function positionOf({ line, offset }: Cursor, record: Json | undefined, earlier: Position): Position {
  const time = Date.parse(string(record?.timestamp) ?? '') || earlier.time;
  const { session, transcript, label } = earlier;
  return { session, transcript, label, line, offset, record: string(record?.id) ?? null, time };
}
