// Finds which memory a project's sessions used. Only the client's own fields count, since message text can
// quote anything.
import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { blocksOf, list, object, string, type Json } from '../../transcripts/json';
import { linesFrom, START, type Cursor } from '../../transcripts/lines';
import { recordedPath } from '../../transcripts/recorded-path';
import { namesIn } from './known-folders';
import { readLine } from './records';

/** The folders are as the session's machine names them, with forward slashes. */
export interface MemoryUse {
  /** When the transcript last changed. */
  readonly time: number;
  /** The folders whose index the client loaded. Older clients do not record this. */
  readonly loaded: Set<string>;
  readonly written: Set<string>;
  /** The session called a tool for cloud memory, which is kept in the user's account. */
  usesCloud: boolean;
}

/** A higher limit would find a late first write in an older client's huge session, but slow every audit. */
const MAX_SCANNED_BYTES = 16 * 2 ** 20;
const CLOUD_TOOL = /^memory_(?:read|write|append|str_replace|delete|list)$/;
const MEMORY_FILE = /\/MEMORY\.md$|\/projects\/[^/]+\/memory\/[^/]+\.md$/;

/** Scan results by transcript path. The editor asks at every audit, so only appended bytes are read. */
const scanned = new Map<string, { inode: number; cursor: Cursor; use: MemoryUse }>();

/** Yields each session's use of memory, newest first. Transcripts are read lazily. */
export function* memoryUses(
  folders: readonly string[],
  home: string,
  limit = Infinity,
): Generator<MemoryUse> {
  const transcripts = folders
    .flatMap((folder) =>
      namesIn(folder).flatMap((name) => (name.endsWith('.jsonl') ? join(folder, name) : [])),
    )
    .flatMap(statsOf)
    .sort((a, b) => b.time - a.time);
  for (const { path, time, size, inode } of transcripts.slice(0, limit)) {
    let known = scanned.get(path);
    if (known?.inode !== inode || known.cursor.offset > size) {
      known = {
        inode,
        cursor: START,
        use: { time, loaded: new Set(), written: new Set(), usesCloud: false },
      };
      scanned.set(path, known);
    }
    if (known.cursor.offset < Math.min(size, MAX_SCANNED_BYTES)) scan(path, known, home);
    yield { ...known.use, time };
  }
}

function statsOf(path: string): { path: string; time: number; size: number; inode: number }[] {
  try {
    const stats = statSync(path);
    return stats.isFile() ? [{ path, time: stats.mtimeMs, size: stats.size, inode: stats.ino }] : [];
  } catch {
    return [];
  }
}

function scan(path: string, known: { cursor: Cursor; use: MemoryUse }, home: string): void {
  try {
    for (const line of linesFrom(path, known.cursor)) {
      if (line.offset >= MAX_SCANNED_BYTES) return;
      if (line.bytes && mayShowUse(line.bytes)) addUse(readLine(line).record ?? {}, known.use, home);
      // A last line that is still being written is read again next time.
      if (line.next.line > line.line) known.cursor = line.next;
    }
  } catch {
    // The audit reports a transcript that cannot be read.
  }
}

function mayShowUse(line: Buffer): boolean {
  return (
    line.includes('"memory_') ||
    (line.includes('.md"') && (line.includes('"filePath"') || line.includes('"AutoMem"')))
  );
}

function addUse(record: Json, use: MemoryUse, home: string): void {
  const pathOf = (value: unknown): string =>
    recordedPath(string(value) ?? '', string(record.cwd) ?? '/', home);
  for (const file of list(object(record.attachment).files).map(object))
    if (file.type === 'AutoMem') use.loaded.add(posix.dirname(pathOf(file.path)));
  const { filePath, memdirStamped } = object(record.toolUseResult);
  if (filePath !== undefined && (memdirStamped === true || MEMORY_FILE.test(pathOf(filePath))))
    use.written.add(posix.dirname(pathOf(filePath)));
  use.usesCloud ||= blocksOf(object(record.message).content).some(
    ({ type, name }) => type === 'tool_use' && CLOUD_TOOL.test(string(name) ?? ''),
  );
}
