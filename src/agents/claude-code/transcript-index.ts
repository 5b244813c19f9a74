import { unreadable, type Gap, type Position } from '../../transcript/event';
import { linesFrom, readBytes, START, type Cursor, type Line } from '../../transcript/lines';
import type { FileChange } from '../../transcript/sessions';
import { fileOperations, textBefore, withoutLineNumbers, type ToolUse } from './file-operations';
import { blocksOf, object, string, textOf, type Json } from './json';
import type { Locations } from './locate';
import { fileInStore, recordedPath } from './paths';
import {
  CONVERSATION_TYPES,
  looksDamaged,
  positionOf,
  readLine,
  startOf,
  type TranscriptFile,
} from './records';

export interface IndexedChange extends FileChange {
  /** The record says that it was copied from another session. */
  readonly isCopy: boolean;
}

const TOOL_USE = Buffer.from('"tool_use"');
const TOOL_RESULT = Buffer.from('"tool_result"');
const MARKDOWN = Buffer.from('.md');
/** Kinds that a transcript may hold without any conversation. */
const BOOKKEEPING =
  /^(?:summary|queue-operation|progress|file-history-.*|last-prompt|custom-title|ai-title|agent-name|mode|permission-mode|cost-state|worktree-state|relocated|pr-link|atis-latch)$/;
/** Enough bytes before the cursor to tell an appended file from a rewritten one. */
const SEAM_BYTES = 256;
/** Calls whose result never came are forgotten past this many. */
const MAX_PENDING_CALLS = 64;
/** A file that is all damage would otherwise give a gap for every line. */
const MAX_GAPS = 20;

/**
 * What one transcript did to Markdown files. It parses only the lines that can matter, and after the
 * transcript grows it reads only the new bytes.
 */
export class TranscriptIndex {
  readonly changes: IndexedChange[] = [];
  /** Writes to other Markdown files. Their text is read again when it is needed. */
  readonly notes: { readonly path: string; readonly at: Position }[] = [];
  /** The time of its first record. A fork's is later than the history that it copies. */
  start = 0;
  /** The id of its first conversation record, which a fork shares with its original. */
  root: string | undefined;
  rootTime = 0;
  version: string | undefined;
  cwd = '';
  /** If it opens with a summary: the id of the record, in another transcript, that it goes on from; '' if none is named. */
  continues: string | undefined;
  readonly #damage = new Map<number, string>();
  #failure: Gap | undefined;
  #understood = false;
  #at: Position;
  #cursor: Cursor = START;
  #seam: Buffer = Buffer.alloc(0);
  readonly #pending = new Map<string, ToolUse & { at: Position; isCopy: boolean }>();
  readonly #lastRead = new Map<string, string>();
  readonly #locations: Pick<Locations, 'stores' | 'home'>;

  constructor(
    readonly file: TranscriptFile,
    locations: Pick<Locations, 'stores' | 'home'>,
  ) {
    this.#locations = locations;
    this.#at = startOf(file);
  }

  get gaps(): Gap[] {
    const { path } = this.file;
    if (this.#failure) return [this.#failure];
    if (!this.#understood && this.#cursor.offset > 1 && this.#damage.size !== 1) {
      return [{ path, reason: 'holds no record that Memblame understands; it must be UTF-8 JSON Lines' }];
    }
    return [...this.#damage].map(([line, reason]) => ({ path, line, reason }));
  }

  noteDamage(line: number, reason: string): void {
    if (this.#damage.size < MAX_GAPS) this.#damage.set(line, reason);
  }

  /** Whether what was read so far is still the start of the file. */
  isIntact(): boolean {
    try {
      return !this.#failure && this.#readSeam().equals(this.#seam);
    } catch {
      return false;
    }
  }

  readOn(): void {
    this.#damage.delete(this.#cursor.line);
    try {
      for (const line of linesFrom(this.file.path, this.#cursor)) {
        const isWhole = this.#take(line);
        // A last line that is still being written is read again next time.
        if (isWhole || line.next.line > line.line) this.#cursor = line.next;
      }
      this.#seam = this.#readSeam();
    } catch (error) {
      this.#failure = unreadable(this.file.path, error);
    }
  }

  #readSeam(): Buffer {
    const length = Math.min(SEAM_BYTES, this.#cursor.offset);
    return readBytes(this.file.path, this.#cursor.offset - length, Buffer.alloc(length));
  }

  #take(line: Line): boolean {
    const isLast = line.next.line === line.line;
    if (this.root !== undefined && !isLast && !looksDamaged(line) && !this.#mayMatter(line.bytes))
      return true;
    const { record, damage } = readLine(line);
    if (damage) this.noteDamage(line.line, damage);
    if (!record) return false;
    const at = (this.#at = positionOf(line, record, this.#at));
    const type = string(record.type) ?? '';
    this.start ||= at.time;
    this.#understood ||= CONVERSATION_TYPES.has(type) || BOOKKEEPING.test(type);
    if (this.root === undefined) this.#begin(record, at);
    if (type !== 'user' && type !== 'assistant') return true;
    for (const block of blocksOf(object(record.message).content)) {
      if (block.type === 'tool_use') this.#call(block, record, at);
      else if (block.type === 'tool_result') this.#result(block, object(record.toolUseResult), at);
    }
    return true;
  }

  #begin(record: Json, at: Position): void {
    if (record.subtype === 'compact_boundary') this.continues = string(record.logicalParentUuid) ?? '';
    if (record.type !== 'user' && record.type !== 'assistant') return;
    if (record.isCompactSummary === true) this.continues ??= '';
    this.root = string(record.uuid) ?? this.file.path;
    this.rootTime = at.time;
    this.version = string(record.version);
    this.cwd = string(record.cwd) ?? '';
  }

  #mayMatter(bytes: Buffer | undefined): boolean {
    if (!bytes) return true;
    if (this.#pending.size > 0 && bytes.includes(TOOL_RESULT)) {
      for (const id of this.#pending.keys()) if (bytes.includes(id)) return true;
    }
    return bytes.includes(TOOL_USE) && bytes.includes(MARKDOWN);
  }

  #call(block: Json, record: Json, at: Position): void {
    const use = {
      name: string(block.name) ?? '',
      input: object(block.input),
      cwd: string(record.cwd) ?? '/',
    };
    const { stores, home } = this.#locations;
    const matters =
      use.name === 'Read'
        ? fileInStore(this.#pathOf(use), stores) !== undefined
        : fileOperations(use, {}, home).some(({ path }) => /\.md$/i.test(path));
    if (!matters) return;
    const isCopy =
      record.forkedFrom !== undefined || (record.requestSessionId ?? record.sessionId) !== record.sessionId;
    this.#pending.set(string(block.id) ?? '', { ...use, at, isCopy });
    const [oldest] = this.#pending.keys();
    if (this.#pending.size > MAX_PENDING_CALLS && oldest !== undefined) this.#pending.delete(oldest);
  }

  #result(block: Json, result: Json, resultAt: Position): void {
    const id = string(block.tool_use_id) ?? '';
    const call = this.#pending.get(id);
    this.#pending.delete(id);
    if (!call || block.is_error === true) return;
    if (call.name === 'Read') {
      // Where a write's result does not say what it replaced, the Read that must come first does.
      const numbered = textOf(block.content).match(/^ *\d+(?:→|\t).*/gm) ?? [];
      const isWhole =
        call.input.offset === undefined && call.input.limit === undefined && numbered.length > 0;
      if (isWhole) this.#lastRead.set(this.#pathOf(call), withoutLineNumbers(numbered.join('\n')));
      return;
    }
    const { stores, home } = this.#locations;
    const { at, isCopy } = call;
    const amendedAt = result.userModified === true ? resultAt : undefined;
    for (const { path, operation } of fileOperations(call, result, home)) {
      if (!/\.md$/i.test(path)) continue;
      const target = fileInStore(path, stores);
      const before = textBefore(call.name, result) ?? this.#lastRead.get(path);
      this.#lastRead.delete(path);
      if (!target || target.isInstructions) this.notes.push({ path, at });
      if (!target) continue;
      const { store, file } = target;
      if (operation.kind !== 'move')
        this.changes.push({ store, file, at, amendedAt, before, operation, isCopy });
      else {
        const from = fileInStore(operation.from, stores);
        if (from?.store !== target.store) continue;
        const move = { ...operation, from: from.file };
        this.changes.push({ store, file, at, amendedAt, before: undefined, operation: move, isCopy });
      }
    }
  }

  #pathOf({ input, cwd }: ToolUse): string {
    return recordedPath(string(input.file_path) ?? '', cwd, this.#locations.home);
  }
}
