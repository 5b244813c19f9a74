import type { Translatable } from '../../language/translatable';
import { MAX_GAPS, unreadable, type Position } from '../../transcripts/event';
import type { Job } from '../../transcripts/jobs';
import { blocksOf, object, string, textOf, type Json } from '../../transcripts/json';
import {
  blocksFrom,
  lineIn,
  linesFrom,
  NEWLINE,
  readBytes,
  type LineBlock,
  type Line,
} from '../../transcripts/lines';
import { ByteSearch } from '../../transcripts/byte-search';
import { recordedPath } from '../../transcripts/recorded-path';
import { digestOf } from '../../transcripts/stamp';
import { fileInStore } from '../store-paths';
import { savedInBackground } from './background-saves';
import {
  exactTextBefore,
  fileOperations,
  textBefore,
  wholeTextRead,
  withoutLineNumbers,
  type ToolUse,
} from './file-operations';
import type { Folders } from './locate';
import { CONVERSATION_TYPES, isProgress, looksDamaged, positionOf, readLine, startOf } from './records';
import { SHELL_TOOLS } from './shell-tools';
import { sideFilesNamedIn } from './transcript-files';
import type { IndexState, OpenCall, WholeRead } from './transcript-index';

const TOOL_USE = new ByteSearch('"tool_use"', '_');
const SIDE_FILE = new ByteSearch('<persisted-output>', '<');
const BACKGROUND_SAVE = new ByteSearch('"memory_saved"', '_');
const MARKDOWN = Buffer.from('.md');
const TOOL_RESULT = Buffer.from('"tool_result"');
const FILE_TOOLS = ['Read', 'Write', 'Edit', ...SHELL_TOOLS].map((name) => Buffer.from(`${name}"`));
const NUMBERED_LINE = /^ *\d+(?:→|\t).*/gm;
/** Record types that a valid transcript may contain without any conversation. */
const BOOKKEEPING =
  /^(?:summary|queue-operation|progress|file-history-.*|last-prompt|custom-title|ai-title|agent-name|mode|permission-mode|cost-state|worktree-state|relocated|pr-link|atis-latch)$/;
/**
 * How many bytes before the cursor are compared to tell an appended file from a rewritten one. An edit that keeps the
 * file's length is noticed only within these bytes, so more are compared if the transcript wrote to memory.
 */
const TAIL_BYTES = 1024;
const WRITER_TAIL_BYTES = 64 * 1024;
/** With more calls than this waiting for a result, the oldest is dropped. */
const MAX_PENDING_CALLS = 64;

/** Whether what was read so far is still the start of the file. */
export function isIntact(index: IndexState): boolean {
  const { file, cursor } = index;
  try {
    if (index.failure || cursor.line === 1 || tailDigestOf(index) !== index.tailDigest) return false;
    if (!index.isMidLine) return true;
    const isDamaged = index.damage.some(([line]) => line === cursor.line);
    return !isDamaged && readBytes(file.path, cursor.offset, Buffer.alloc(1))[0] === NEWLINE;
  } catch {
    return false;
  }
}

function tailDigestOf({ file, cursor, writes }: IndexState): string {
  const from = Math.max(cursor.offset - (writes.length > 0 ? WRITER_TAIL_BYTES : TAIL_BYTES), 0);
  return digestOf(readBytes(file.path, from, Buffer.allocUnsafe(cursor.offset - from)));
}

/** An index, and how far its transcript is to be read. */
export interface IndexTask {
  readonly index: IndexState;
  readonly size: number;
  readonly locations: Pick<Folders, 'stores' | 'home'>;
}

/** Returns each index, after reading its transcript up to `size`. */
export const indexJob: Job<readonly IndexTask[], IndexState[]> = {
  name: 'claude-code/index',
  async run(tasks, checkCancelled) {
    for (const { index, size, locations } of tasks) {
      await checkCancelled();
      new Indexer(index, locations).readUpTo(size);
    }
    return tasks.map(({ index }) => index);
  },
};

/**
 * Adds to an index what its transcript did to Markdown files. It parses only the lines that can matter, and after
 * the transcript grows it reads only the new bytes.
 */
class Indexer {
  readonly #index: IndexState;
  readonly #locations: Pick<Folders, 'stores' | 'home'>;
  readonly #damage: Map<number, Translatable>;
  readonly #pending: Map<string, OpenCall>;
  readonly #lastRead: Map<string, WholeRead>;
  #at: Position;

  constructor(index: IndexState, locations: Pick<Folders, 'stores' | 'home'>) {
    this.#index = index;
    this.#locations = locations;
    this.#damage = new Map(index.damage);
    this.#pending = new Map(index.pending);
    this.#lastRead = new Map(index.lastRead);
    this.#at = { ...startOf(index.file), time: index.time };
  }

  readUpTo(size: number): void {
    const index = this.#index;
    this.#damage.delete(index.cursor.line);
    try {
      for (const block of blocksFrom(index.file.path, index.cursor.offset, size)) this.#scanBlock(block);
      index.tailDigest = tailDigestOf(index);
    } catch (error) {
      index.failure = unreadable(index.file.path, error);
    }
    index.time = this.#at.time;
    index.damage = [...this.#damage];
    index.pending = [...this.#pending];
    index.lastRead = [...this.#lastRead];
  }

  #scanBlock(block: LineBlock): void {
    const index = this.#index;
    const { bytes, endsInNewline } = block;
    let { line } = index.cursor;
    if (!bytes || !endsInNewline) {
      const only = lineIn(block, line, 0, bytes?.length ?? 0);
      // A last line that is still being written is read again next time.
      if (!this.#addLine(only) && !endsInNewline) return;
      index.cursor = only.next;
    } else {
      for (let start = 0, end; (end = bytes.indexOf(NEWLINE, start)) >= 0; start = end + 1, line++) {
        if (SIDE_FILE.isIn(bytes, start, end)) this.#addSideFiles(bytes.toString('utf8', start, end), line);
        if (this.#mayMatter(bytes, start, end)) this.#addLine(lineIn(block, line, start, end));
      }
      index.cursor = { offset: block.end, line };
    }
    index.isMidLine = !endsInNewline;
  }

  #addSideFiles(text: string, line: number): void {
    const { file, sideFiles } = this.#index;
    for (const path of sideFilesNamedIn(text, file)) sideFiles.push({ path, line });
  }

  #mayMatter(bytes: Buffer, start: number, end: number): boolean {
    const pending = this.#pending;
    if (start === end) return false;
    if (this.#index.root === undefined || looksDamaged(bytes, start, end)) return true;
    if (BACKGROUND_SAVE.isIn(bytes, start, end)) return true;
    const isCall = TOOL_USE.isIn(bytes, start, end);
    if (!isCall && pending.size === 0) return false;
    const line = bytes.subarray(start, end);
    const namesMarkdown = isCall && line.includes(MARKDOWN);
    if ((!namesMarkdown && pending.size === 0) || isProgress(line)) return false;
    if (namesMarkdown && FILE_TOOLS.some((name) => line.includes(name))) return true;
    return line.includes(TOOL_RESULT) && [...pending.keys()].some((id) => line.includes(id));
  }

  #addLine(line: Line): boolean {
    const index = this.#index;
    const { record, damage } = readLine(line);
    if (damage && this.#damage.size < MAX_GAPS) this.#damage.set(line.line, damage);
    if (!record) return false;
    const at = (this.#at = positionOf(line, record, this.#at));
    const type = string(record.type) ?? '';
    index.start ||= at.time;
    index.hasKnownRecord ||= CONVERSATION_TYPES.has(type) || BOOKKEEPING.test(type);
    if (index.root === undefined) this.#begin(record, at);
    this.#addBackgroundSaves(record, at);
    if (type !== 'user' && type !== 'assistant') return true;
    for (const block of blocksOf(object(record.message).content)) {
      if (block.type === 'tool_use') this.#call(block, record, at);
      else if (block.type === 'tool_result') this.#result(block, object(record.toolUseResult), at);
    }
    return true;
  }

  #addBackgroundSaves(record: Json, at: Position): void {
    const { stores, home } = this.#locations;
    for (const path of savedInBackground(record)) {
      const target = fileInStore(recordedPath(path, string(record.cwd) ?? '/', home), stores);
      if (!target || target.isInstructions) continue;
      const { store, file } = target;
      this.#index.backgroundSaves.push({ store, file, at, isCopy: record.forkedFrom !== undefined });
    }
  }

  #begin(record: Json, at: Position): void {
    if (record.subtype === 'compact_boundary') this.#index.continues = string(record.logicalParentUuid) ?? '';
    if (record.type !== 'user' && record.type !== 'assistant') return;
    if (record.isCompactSummary === true) this.#index.continues ??= '';
    this.#index.root = string(record.uuid) ?? this.#index.file.path;
    this.#index.rootTime = at.time;
    this.#index.version = string(record.version);
    this.#index.cwd = string(record.cwd) ?? '';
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
    this.#pending.set(string(block.id) ?? '', { at, isCopy, ...use });
    const [oldest] = this.#pending.keys();
    if (this.#pending.size > MAX_PENDING_CALLS && oldest !== undefined) this.#pending.delete(oldest);
  }

  #result(block: Json, result: Json, resultAt: Position): void {
    const id = string(block.tool_use_id) ?? '';
    const call = this.#pending.get(id);
    this.#pending.delete(id);
    if (!call || block.is_error === true) return;
    if (call.name === 'Read') {
      // A write's result may omit the old text. The client requires a Read first, which has it.
      const { offset, limit } = call.input;
      const isWhole =
        offset === undefined && limit === undefined && textOf(block.content).search(NUMBERED_LINE) >= 0;
      if (isWhole) this.#lastRead.set(this.#pathOf(call), { id, cursor: resultAt });
      this.#addRead(call, result, resultAt);
      return;
    }
    const { stores, home } = this.#locations;
    const { at, isCopy } = call;
    const amendedAt = result.userModified === true ? resultAt : undefined;
    for (const { path, operation } of fileOperations(call, result, home)) {
      if (!/\.md$/i.test(path)) continue;
      const target = fileInStore(path, stores);
      const before = target && (textBefore(call.name, result) ?? this.#textLastRead(path));
      this.#lastRead.delete(path);
      if (!target || target.isInstructions) this.#index.documentWrites.push({ path, at });
      if (!target) continue;
      const { store, file } = target;
      const isBeforeExact = exactTextBefore(call.name, result) !== undefined;
      if (operation.kind !== 'move')
        this.#index.writes.push({ store, file, at, amendedAt, before, isBeforeExact, operation, isCopy });
      else {
        const from = fileInStore(operation.from, stores);
        if (from?.store !== target.store) continue;
        const move = { ...operation, from: from.file };
        this.#index.writes.push({ store, file, at, amendedAt, before: undefined, operation: move, isCopy });
      }
    }
  }

  #addRead(call: OpenCall, result: Json, at: Position): void {
    const target = fileInStore(this.#pathOf(call), this.#locations.stores);
    const text = wholeTextRead(result);
    if (!target || target.isInstructions || text === undefined) return;
    const { store, file } = target;
    this.#index.reads.push({ store, file, at, digest: digestOf(text), isCopy: call.isCopy });
  }

  #textLastRead(path: string): string | undefined {
    const read = this.#lastRead.get(path);
    const [line] = read ? linesFrom(this.#index.file.path, read.cursor) : [];
    const blocks = blocksOf(object(line && readLine(line).record?.message).content);
    const content = blocks.find((block) => (string(block.tool_use_id) ?? '') === read?.id)?.content;
    const numbered = textOf(content).match(NUMBERED_LINE);
    return numbered ? withoutLineNumbers(numbered.join('\n')) : undefined;
  }

  #pathOf({ input, cwd }: ToolUse): string {
    return recordedPath(string(input.file_path) ?? '', cwd, this.#locations.home);
  }
}
