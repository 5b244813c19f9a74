// Finds what a thread did to Markdown files, and where its turns end. It parses only the lines that can matter.
import { unreadable, type Gap, type Position } from '../../transcripts/event';
import type { Job } from '../../transcripts/jobs';
import { object, string, type Json } from '../../transcripts/json';
import type { Line } from '../../transcripts/lines';
import type { PathOperation } from '../../transcripts/shell-writes';
import type { StoreLocation } from '../agent';
import { fileInStore } from '../store-paths';
import { CALL_TYPES, commandOf, isShell, operationsOf, OUTPUT_TYPES, usesOf, type ToolUse } from './calls';
import { changeOperations } from '../../transcripts/patches';
import { memoryFileOf } from './paths';
import {
  isCopy,
  linesOf,
  positionOf,
  readLine,
  startOf,
  threadInfoOf,
  typesOf,
  type ThreadInfo,
} from './records';
import { hasFailed } from './results';

/** Plain data. A position's `session` is the rollout's own path, since its parent is not known here. */
export interface ThreadIndex {
  readonly path: string;
  thread: ThreadInfo | undefined;
  start: number;
  /** Each turn, with the time of its first message and the position of its last. */
  readonly turns: { readonly start: number; readonly end: Position }[];
  /** The changes to memory and to instruction files. */
  readonly writes: (PathOperation & { readonly at: Position })[];
  /** The calls that wrote any Markdown file outside memory. */
  readonly documentWrites: { readonly path: string; readonly at: Position }[];
  failure?: Gap;
}

export interface IndexTask {
  readonly path: string;
  readonly stores: readonly StoreLocation[];
  readonly home: string;
}

/** A call that names a Markdown file. */
interface OpenCall {
  readonly at: Position;
  uses: ToolUse[];
}

/** Stands for the store that the note tool wrote to, which is not recorded. */
export const NOTES_STORE = '/notes-store';

const MARKDOWN = Buffer.from('.md');

export const indexJob: Job<IndexTask, ThreadIndex> = {
  name: 'codex/index',
  async run(task, checkCancelled) {
    const indexer = new Indexer(task);
    let count = 0;
    for (const line of indexer.lines()) {
      indexer.take(line);
      if (++count % 1000 === 0) await checkCancelled();
    }
    return indexer.finish();
  },
};

class Indexer {
  readonly #index: ThreadIndex;
  readonly #start: Position;
  readonly #open = new Map<string, OpenCall>();
  /** A script's changes are recorded under ids of their own, so they go to the latest call. */
  #latest: OpenCall | undefined;
  #cwd = '/';
  #turn: { readonly start: number; readonly last: Line } | undefined;

  constructor(private readonly task: IndexTask) {
    const { path } = task;
    this.#index = { path, thread: undefined, start: 0, turns: [], writes: [], documentWrites: [] };
    this.#start = startOf({ path, session: path });
  }

  *lines(): Generator<Line, void> {
    try {
      yield* linesOf(this.task.path);
    } catch (error) {
      this.#index.failure = unreadable(this.task.path, error);
    }
  }

  take(line: Line): void {
    const [type, item] = typesOf(line) ?? parsedTypesOf(line);
    const { bytes } = line;
    if (!bytes) return;
    if (type === 'response_item' && item === 'message')
      this.#turn = {
        start: this.#turn?.start ?? this.#positionOf(line).time,
        last: { ...line, bytes: Buffer.from(bytes) },
      };
    if (item === 'task_complete' || item === 'turn_aborted') this.#endTurn();
    if (CALL_TYPES.has(item)) this.#latest = undefined;
    const record = this.#mayMatter(type, item, bytes) ? readLine(line).record : undefined;
    if (record) this.#add(record, positionOf(line, record, this.#start));
  }

  finish(): ThreadIndex {
    this.#endTurn();
    return this.#index;
  }

  #mayMatter(type: string, item: string, bytes: Buffer): boolean {
    if (OUTPUT_TYPES.has(item)) return this.#open.size > 0;
    const isOutcome = item === 'patch_apply_end' || (this.#latest !== undefined && item === 'item_completed');
    return CALL_TYPES.has(item) || isOutcome ? bytes.includes(MARKDOWN) : type === 'session_meta';
  }

  #endTurn(): void {
    if (this.#turn)
      this.#index.turns.push({ start: this.#turn.start, end: this.#positionOf(this.#turn.last) });
    this.#turn = undefined;
  }

  #positionOf(line: Line): Position {
    return positionOf(line, readLine(line).record, this.#start);
  }

  #add(record: Json, at: Position): void {
    const index = this.#index;
    if (!index.thread) {
      index.thread = threadInfoOf(record);
      index.start = at.time;
      this.#cwd = index.thread?.cwd ?? '/';
    }
    if (!index.thread || isCopy(record, index.thread)) return;
    const payload = object(record.payload);
    const [type, id] = [
      string(payload.type) ?? '',
      string(payload.call_id) ?? string(object(payload.item).id) ?? '',
    ];
    const call = this.#open.get(id);
    if (CALL_TYPES.has(type)) this.#open.set(id, (this.#latest = { at, uses: usesOf(payload) }));
    else if (!OUTPUT_TYPES.has(type)) this.#addOutcome(call ?? this.#latest, object(payload.item ?? payload));
    else if (call) {
      this.#open.delete(id);
      if (!hasFailed(payload)) for (const use of call.uses.splice(0)) this.#addUse(use, call.at);
    }
  }

  /** Where Codex records what a patch or a command did, that replaces what the call's text suggests. */
  #addOutcome(call: OpenCall | undefined, item: Json): void {
    if (!call) return;
    const isDone = item.success === true || (item.status === 'completed' && !item.exit_code);
    if (item.type === 'FileChange' || item.type === 'patch_apply_end') {
      call.uses = call.uses.filter(({ fields }) => !commandOf(fields).includes('*** Begin Patch'));
      if (isDone) this.#addAll(changeOperations(object(item.changes), this.#cwd, this.task.home), call.at);
    } else if (item.type === 'CommandExecution' && item.source !== 'user_shell') {
      const command = commandOf(item);
      call.uses = call.uses.filter((use) => !isShell(use) || commandOf(use.fields) !== command);
      const workdir = string(item.cwd)
        ?.replace(/^file:\/\/(?:\/(?=[a-z]:))?/i, '')
        .replaceAll('%20', ' ');
      if (isDone) this.#addUse({ name: 'shell', fields: { command, workdir } }, call.at);
    }
  }

  #addUse(use: ToolUse, at: Position): void {
    this.#addAll(operationsOf(use, this.#cwd, this.task.home, NOTES_STORE), at);
  }

  #addAll(operations: readonly PathOperation[], at: Position): void {
    for (const { path, operation } of operations.filter((one) => /\.md$/i.test(one.path))) {
      const target = fileInStore(path, this.task.stores);
      const isMemory =
        path.startsWith(NOTES_STORE) || memoryFileOf(path) !== undefined || target?.isInstructions === false;
      if (isMemory || target) this.#index.writes.push({ path, operation, at });
      if (!isMemory) this.#index.documentWrites.push({ path, at });
    }
  }
}

function parsedTypesOf(line: Line): readonly [string, string] {
  const { record } = readLine(line);
  return [string(record?.type) ?? '', string(object(record?.payload).type) ?? ''];
}
