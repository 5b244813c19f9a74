// Finds what a transcript wrote to Markdown files. It parses only the records that may bear on that.
import { MAX_GAPS, NOT_JSON, unreadable, type Gap, type Position } from '../../transcripts/event';
import type { Job } from '../../transcripts/jobs';
import { blocksOf, object, parseObject, string, textOf, type Json } from '../../transcripts/json';
import type { Cursor } from '../../transcripts/lines';
import { recordedPath } from '../../transcripts/recorded-path';
import type { Write } from '../../transcripts/sessions';
import { digestOf } from '../../transcripts/stamp';
import { fileOperations, textBefore } from './file-operations';
import { isPersonaFile } from './layout';
import { memoryFileAt, type PathContext } from './memory-paths';
import { hasRole, positionOf, recordsFrom, startOf, versionProblemIn, type RawRecord } from './records';
import { callOf, hasFailed, nestedCallIn, pathIn, writtenTextOf, type Call } from './tools';
import { sessionIdOf } from './transcript-list';

/** Plain data, from which reading can go on once the transcript has grown. */
export interface TranscriptIndex {
  readonly transcript: string;
  /** Names this reading from the start, so it changes only when the transcript is rewritten. */
  readonly generation: string;
  /** The last record that was read, by which a transcript that has only grown is recognised. */
  last: { readonly at: Cursor; readonly next: Cursor; readonly digest: string } | undefined;
  cwd: string;
  /** The id of the session that it was forked from, or whose compacted conversation it carries on. */
  continues: string | undefined;
  start: number;
  end: number;
  bytes: number;
  readonly writes: Write[];
  readonly documentWrites: { readonly path: string; readonly at: Position; readonly text: string }[];
  readonly gaps: Gap[];
  /** Why the rest could not be read. The next try may succeed. */
  failure: Gap | undefined;
  /** The calls that name a Markdown file, until their result comes. */
  readonly pending: Map<unknown, { readonly call: Call; readonly at: Position }>;
  /** The memory files that this turn has read whole, by path. */
  readonly texts: Map<string, string>;
}

export interface IndexTask {
  readonly transcript: string;
  readonly stamp: string;
  readonly paths: PathContext;
  /** Of the same transcript, when it was shorter. */
  readonly earlier: TranscriptIndex | undefined;
}

const TOOL_RESULT = /"role":"toolResult","toolCallId":/;

export const indexJob: Job<IndexTask, TranscriptIndex> = {
  name: 'openclaw-index',
  async run({ transcript, stamp, paths, earlier }, checkCancelled) {
    const index = earlier && (await isIntact(earlier)) ? copyOf(earlier) : emptyIndex(transcript, stamp);
    const indexer = new Indexer(index, paths);
    let last: RawRecord | undefined;
    for (const raw of safely(await recordsFrom(transcript, index.last?.next), index)) {
      // A last line that is still being written is read next time.
      if (raw.next.line === raw.line && !parseObject(raw.text)) break;
      indexer.take(raw);
      if (raw.outline ?? raw.latin1 ?? raw.text) last = raw;
      const pause = checkCancelled();
      if (pause) await pause;
    }
    if (last) {
      const { line, offset, next, text = '' } = last;
      index.last = { at: { line, offset }, next, digest: digestOf(text) };
      index.end = Math.max(index.end, positionOf(last, parseObject(text), startOf(transcript)).time);
    }
    return index;
  },
};

function emptyIndex(transcript: string, generation: string): TranscriptIndex {
  return {
    transcript,
    generation,
    last: undefined,
    cwd: '',
    continues: undefined,
    start: 0,
    end: 0,
    bytes: 0,
    writes: [],
    documentWrites: [],
    gaps: [],
    failure: undefined,
    pending: new Map(),
    texts: new Map(),
  };
}

/** A cancelled job must leave the cached index as it was. */
function copyOf(index: TranscriptIndex): TranscriptIndex {
  const { writes, documentWrites, gaps, pending, texts } = index;
  return {
    ...index,
    writes: [...writes],
    documentWrites: [...documentWrites],
    gaps: [...gaps],
    failure: undefined,
    pending: new Map(pending),
    texts: new Map(texts),
  };
}

async function isIntact({ transcript, last }: TranscriptIndex): Promise<boolean> {
  if (!last) return false;
  try {
    const [raw] = await recordsFrom(transcript, last.at);
    return digestOf(raw?.text ?? '') === last.digest;
  } catch {
    return false;
  }
}

/** Ends early, and notes why, if the transcript cannot be read. */
function* safely(records: Iterable<RawRecord>, index: TranscriptIndex): Generator<RawRecord, void> {
  try {
    yield* records;
  } catch (error) {
    index.failure = unreadable(index.transcript, error);
  }
}

class Indexer {
  #at: Position;

  constructor(
    private readonly index: TranscriptIndex,
    private readonly paths: PathContext,
  ) {
    this.#at = { ...startOf(index.transcript), time: index.end };
  }

  take(raw: RawRecord): void {
    const { index } = this;
    // Tool output is most of a database, and matters here only if its call named a Markdown file.
    if (raw.outline && TOOL_RESULT.test(raw.outline.json) && !this.#mayMatter(raw.outline.json)) {
      index.bytes += raw.outline.bytes;
      return;
    }
    // The id of an open call need not be ASCII.
    const text = (index.pending.size > 0 ? raw.text : (raw.latin1 ?? raw.text))?.trim();
    index.bytes += text?.length ?? 0;
    if (index.texts.size > 0 && hasRole(raw, 'user')) index.texts.clear();
    if (text?.startsWith('{') && text.endsWith('}') && index.start > 0 && !this.#mayMatter(text)) return;
    if (raw.text?.trim() === '') return;

    const record = parseObject(raw.text);
    const at = (this.#at = positionOf(raw, record, this.#at));
    index.start ||= at.time;
    index.end = Math.max(index.end, at.time);
    const problem = record ? versionProblemIn(record) : NOT_JSON;
    if (problem && index.gaps.length < MAX_GAPS)
      index.gaps.push({ path: index.transcript, line: at.line, reason: problem });
    if (record?.type === 'session') {
      index.cwd = string(record.cwd) ?? '';
      index.continues = string(record.parentSession) && sessionIdOf(String(record.parentSession));
    } else this.#takeMessage(object(record?.message), at);
  }

  #mayMatter(text: string): boolean {
    for (const id of this.index.pending.keys()) if (text.includes(JSON.stringify(id))) return true;
    return text.includes('.md') && (text.includes('"toolCall"') || text.includes('.nested-tool.'));
  }

  #takeMessage(message: Json, at: Position): void {
    const { pending } = this.index;
    const nested = nestedCallIn(message);
    if (nested) {
      const outer = pending.get(nested.parent);
      pending.delete(nested.parent);
      this.#takeResult(nested.call, nested.result, outer?.call.name === nested.call.name ? outer.at : at);
    } else if (message.role === 'toolResult') {
      const made = pending.get(message.toolCallId);
      pending.delete(message.toolCallId);
      if (made) this.#takeResult(made.call, message, made.at);
    } else if (message.role === 'assistant') {
      for (const block of blocksOf(message.content)) {
        const call = callOf(block);
        const namesMarkdown = Object.values(call.input).some((value) => string(value)?.includes('.md'));
        if (block.type === 'toolCall' && string(block.id) && namesMarkdown)
          pending.set(block.id, { call, at });
      }
    }
  }

  #takeResult(call: Call, result: Json, at: Position): void {
    const { index, paths } = this;
    // A command that ends in an error has often written its file first.
    if (hasFailed(result) && object(result.details).status !== 'completed') return;
    const cwd = index.cwd || paths.workspace;
    if (call.name === 'read') {
      const [path, text] = [recordedPath(pathIn(call.input), cwd, paths.home), textOf(result.content)];
      const isWhole = !call.input.offset && !call.input.limit && !/\boffset=\d+ to continue/.test(text);
      if (isWhole && memoryFileAt(path, cwd, paths)) index.texts.set(path, text);
      return;
    }
    for (const { path, operation } of fileOperations(call, result, cwd, paths.home, at.time)) {
      const target = memoryFileAt(path, cwd, paths);
      if (!target) {
        if (/\.md$/i.test(path)) index.documentWrites.push({ path, at, text: writtenTextOf(call) });
        continue;
      }
      const before = textBefore(operation, result) ?? index.texts.get(path);
      index.texts.delete(path);
      const from = operation.kind === 'move' ? memoryFileAt(operation.from, cwd, paths) : undefined;
      if (operation.kind === 'move' && from?.store !== target.store) continue;
      index.writes.push({
        ...target,
        at,
        amendedAt: undefined,
        before,
        operation: from ? { kind: 'move', from: from.file } : operation,
        // The model has the file in its prompt, so it may have kept lines that the user wrote.
        isUncertain: operation.kind === 'write' && before === undefined && isPersonaFile(target.file),
      });
    }
  }
}
