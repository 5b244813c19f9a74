import { basename } from 'node:path';
import { msg } from '../../language/translatable';
import { READ_FAILED, type Event, type Position } from '../../transcripts/event';
import { blocksOf, object, string, textOf, type Json } from '../../transcripts/json';
import { linesFrom, type Cursor, type Line } from '../../transcripts/lines';
import type { OnGap } from '../../transcripts/sessions';
import { stampAt } from '../../transcripts/stamp';
import type { StoreLocation } from '../agent';
import { YOU, type MessageContent } from '../senders';
import { attachmentMessages } from './attachments';
import { savedInBackground } from './background-saves';
import { FIRST_TO_RECORD_ATTACHMENTS, isAtLeast } from './client-version';
import type { ToolUse } from './file-operations';
import { CLIENT, MessageQueue, promptMessages, repliesInChat, taggedMessages } from './prompts';
import { NESTED_TOO_DEEP, positionOf, readLine, startOf, type TranscriptFile } from './records';
import { toolKindOf } from './tool-kinds';
import { resultMessages, subjectOf, withoutColours, writtenTextOf } from './tool-results';
import { sideFilesNamedIn } from './transcript-files';

export interface EventOptions {
  readonly stores: readonly StoreLocation[];
  readonly from?: Cursor;
  /** No line that starts past this byte is read. */
  readonly until?: number;
  readonly onGap?: OnGap | undefined;
  /** Only the lines that this gives are parsed. */
  readonly select?: (lines: Iterable<Line>) => Iterable<Line>;
  /** Whether the transcript of the subagent with this id is on disk. */
  readonly hasSubagent?: (id: string) => boolean;
}

/** The line that names the side file in which a large output was saved. */
const SAVED_OUTPUT = /^<persisted-output>\n.{0,2400}\n/;
/** A side file is emitted in pieces of about this size, so that it is never in memory all at once. */
const PIECE_LENGTH = 64 * 1024;
const FILE_MENTION = /(?:^|\s)@[\w./~-]{1,300}(?:\.[a-z]\w*|\/(?!\S))/;

/** Streams one transcript as events. It never throws: what cannot be read becomes an `unreadable` event. */
export function* eventsIn(file: TranscriptFile, options: EventOptions): Generator<Event, void> {
  const decoder = new Decoder(file, options);
  const { path } = file;
  let at = startOf(file);
  try {
    const lines = linesFrom(path, options.from);
    for (const line of options.select?.(lines) ?? lines) {
      if (line.offset > (options.until ?? Infinity)) return;
      const { record, damage, hidesEvidence } = readLine(line);
      at = positionOf(line, record, at);
      if (damage) options.onGap?.({ path, line: line.line, reason: damage });
      if (hidesEvidence) yield { kind: 'unreadable', at, cause: 'damaged' };
      try {
        if (record) yield* decoder.eventsOf(record, at);
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        options.onGap?.({ path, line: line.line, reason: NESTED_TOO_DEEP });
        yield { kind: 'unreadable', at, cause: 'damaged' };
      }
      if (line.next.offset > (options.until ?? Infinity)) return;
    }
  } catch {
    options.onGap?.({ path, line: at.line, reason: READ_FAILED }, true);
    yield { kind: 'unreadable', at, cause: 'damaged' };
  }
}

class Decoder {
  readonly #calls = new Map<string, ToolUse>();
  readonly #queue = new MessageQueue<Position>();
  readonly #file: TranscriptFile;
  readonly #options: EventOptions;
  #lastTypedMidTurn: string | undefined;

  constructor(file: TranscriptFile, options: EventOptions) {
    this.#file = file;
    this.#options = options;
  }

  *eventsOf(record: Json, at: Position): Generator<Event, void> {
    if (record.type === 'assistant') yield* this.#assistant(record, at);
    else if (record.type === 'user') yield* this.#user(record, at);
    else if (record.type === 'attachment') {
      const messages = attachmentMessages(record, this.#options.stores);
      yield* this.#messageEvents(
        messages.filter(({ text }) => text !== this.#lastTypedMidTurn),
        at,
      );
    } else if (record.type === 'system') {
      const text = savedInBackground(record).join('\n');
      yield* this.#messageEvents([{ ...CLIENT, speaker: msg('Saved in the background'), text }], at);
    } else if (record.type === 'queue-operation') {
      for (const message of this.#queue.take(record, at)) {
        this.#lastTypedMidTurn = message.text;
        yield* this.#messageEvents(taggedMessages(message.text, YOU), message.at);
      }
    }
  }

  *#assistant(record: Json, at: Position): Generator<Event, void> {
    const isSubagent = record.isSidechain === true;
    const speaker = isSubagent ? msg('Subagent') : 'Claude';
    for (const block of blocksOf(object(record.message).content)) {
      if (block.type === 'tool_use') {
        const call = {
          name: string(block.name) ?? '',
          input: object(block.input),
          cwd: string(record.cwd) ?? '',
        };
        this.#calls.set(string(block.id) ?? '', call);
        yield {
          kind: 'call',
          at,
          caller: 'Claude',
          tool: call.name,
          toolKind: toolKindOf(call.name),
          about: subjectOf(call),
          text: writtenTextOf(call),
        };
        if (repliesInChat(call.name)) {
          const text = textOf(call.input.text);
          yield* this.#messageEvents([{ author: 'model', speaker, messageKind: 'reply', text }], at);
        }
      } else if (block.type === 'thinking') {
        const text = string(block.thinking) ?? '';
        yield* this.#messageEvents([{ author: 'model', speaker: msg('{0}, thinking', speaker), text }], at);
      } else {
        const text = string(block.text) ?? '';
        const reply: MessageContent = {
          author: 'model',
          speaker,
          messageKind: isSubagent ? 'report' : 'reply',
          text,
        };
        yield* this.#messageEvents([record.isApiErrorMessage === true ? { ...CLIENT, text } : reply], at);
      }
    }
  }

  *#user(record: Json, at: Position): Generator<Event, void> {
    for (const block of blocksOf(object(record.message).content)) {
      if (block.type === 'tool_result') {
        const id = string(block.tool_use_id) ?? '';
        const call = this.#calls.get(id) ?? callFromResult(object(record.toolUseResult));
        this.#calls.delete(id);
        const messages = resultMessages(call, block, record, this.#options.stores);
        yield* this.#messageEvents(messages, at, string(object(record.toolUseResult).agentId));
        if (messages[0]) yield* this.#sideFile(messages[0], at);
      } else if (block.type === 'image' || block.type === 'document') {
        yield { kind: 'unreadable', at, cause: 'picture' };
      } else {
        const messages = promptMessages(record, string(block.text) ?? '');
        yield* this.#messageEvents(messages, at);
        const mentionsFile = messages.some(
          ({ author, text }) => author === 'user' && FILE_MENTION.test(text),
        );
        if (mentionsFile && !isAtLeast(string(record.version), FIRST_TO_RECORD_ATTACHMENTS)) {
          yield { kind: 'unreadable', at, cause: 'unrecorded' };
        }
      }
    }
  }

  *#messageEvents(
    messages: readonly MessageContent[],
    at: Position,
    subagent?: string,
  ): Generator<Event, void> {
    for (const part of messages) {
      if (part.text.trim() === '') continue;
      const id =
        part.messageKind === 'report' ? (subagent ?? /<task-id>(a\w+)</.exec(part.text)?.[1]) : undefined;
      const isUnbacked = id !== undefined && this.#options.hasSubagent?.(id) === false;
      const messageKind = isUnbacked ? 'unbacked-report' : part.messageKind;
      yield { kind: 'message', at, ...part, messageKind };
    }
  }

  /** Reads an output that was too large for the transcript. Only the file's name comes from the record, not its path. */
  *#sideFile(preview: MessageContent, at: Position): Generator<Event, void> {
    const [path] = sideFilesNamedIn(SAVED_OUTPUT.exec(preview.text)?.[0] ?? '', this.#file);
    // The model saw only the preview, so a missing side file is not a gap.
    if (path === undefined || stampAt(path) === '') return;
    try {
      for (const text of piecesOf(path))
        yield* this.#messageEvents([{ ...preview, text: withoutColours(text) }], at);
    } catch {
      const reason = msg('its saved tool output {0} could not be read', basename(path));
      this.#options.onGap?.({ path: at.transcript, line: at.line, reason }, true);
      yield { kind: 'unreadable', at, cause: 'damaged' };
    }
  }
}

function* piecesOf(path: string): Generator<string, void> {
  let text = '';
  for (const { bytes } of linesFrom(path)) {
    text += `${bytes?.toString() ?? ''}\n`;
    if (text.length < PIECE_LENGTH) continue;
    yield text;
    text = '';
  }
  yield text;
}

/** Infers a call from its result, for when the call's line is damaged or outside the part that is read. */
function callFromResult(result: Json): ToolUse {
  const read = object(result.file).filePath;
  if (read !== undefined) return { name: 'Read', input: { file_path: read }, cwd: '' };
  const name = result.structuredPatch
    ? 'Write'
    : result.answers
      ? 'AskUserQuestion'
      : result.agentId
        ? 'Agent'
        : 'Tool';
  return { name, input: { file_path: result.filePath }, cwd: '' };
}
