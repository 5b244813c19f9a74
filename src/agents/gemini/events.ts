// Turns a chat's records into events, each once. Records that the client later removed or rewound still count.
import { msg, type Translatable } from '../../language/translatable';
import { NOT_JSON, READ_FAILED, type Event, type Position } from '../../transcripts/event';
import { blocksOf, isObject, list, object, string, textOf, type Json } from '../../transcripts/json';
import type { OnGap } from '../../transcripts/sessions';
import { digestOf } from '../../transcripts/stamp';
import { SUMMARY, UNKNOWN, YOU, type MessageContent, type Sender } from '../senders';
import { CallTracker, type FinishedCall } from './calls';
import { isInSubfolder } from './paths';
import { positionOfCall, positionOfResult, startOf, type ChatFile } from './positions';
import { CLIENT, HOOK, promptMessages, TASK } from './prompts';
import { headerOf, lineOf, recordsIn, timeOf, typeOf, type ChatRecord } from './records';
import { callOf, resultMessages } from './results';

export interface EventOptions {
  readonly onGap?: OnGap | undefined;
  /** Whether the chat of the subagent with this id is on disk. */
  readonly hasSubagent?: (id: string) => boolean;
  /** Leaves most calls and results unparsed. */
  readonly promptsOnly?: boolean;
}

type MessageRecord = ChatRecord & { readonly value: Json };

const BOOKKEEPING = ['$set', '$patch', '$rewindTo', 'sessionId'];
const NOTICES = ['info', 'warning', 'error'];
const KNOWN_PARTS = ['text', 'functionCall', 'functionResponse', 'inlineData', 'fileData'];
/** Marks of a call that holds the user's own words, or a plan for them to approve. Short marks are found faster. */
const ANSWERS = ['_user"', '_plan_m', 'plans'].map((mark) => Buffer.from(mark));
/** What the client makes the model say after a summary. */
const AFTER_SUMMARY = 'Got it. Thanks for the additional context!';

/** Streams one chat as events. It never throws: what cannot be read becomes an `unreadable` event. */
export function* eventsIn(file: ChatFile, options: EventOptions = {}): Generator<Event, void> {
  const decoder = new Decoder(file, options);
  try {
    yield* decoder.events();
  } catch {
    const { at } = decoder;
    options.onGap?.({ path: file.path, line: at.line, reason: READ_FAILED }, true);
    yield { kind: 'unreadable', at, cause: 'damaged' };
  }
}

export class Decoder {
  /** The position of the latest event. */
  at: Position;
  /** The record that the latest event came from. */
  source: ChatRecord | undefined;
  readonly #calls = new CallTracker();
  /** Digests of the texts so far, each alone and with its message's id. */
  readonly #seen = new Set<string>();
  /** Prompts are held back until the next record, which shows whether they are copies or a summary. */
  #prompts: MessageRecord[] = [];
  #sender = YOU;
  #lastTyped = '';
  #plan = '';

  constructor(
    private readonly file: ChatFile,
    private readonly options: EventOptions = {},
  ) {
    this.at = startOf(file);
  }

  /** Throws if the file cannot be read. */
  *events(): Generator<Event, void> {
    const { path } = this.file;
    const { kind = 'main' } = headerOf(path);
    this.#sender = isInSubfolder(path) || kind === 'subagent' ? TASK : kind === 'main' ? YOU : UNKNOWN;
    const isWanted = (bytes: Buffer): boolean => {
      const type = typeOf(bytes);
      return type === 'gemini'
        ? this.#prompts.length > 0 || !bytes.includes('Calls":') || ANSWERS.some((one) => bytes.includes(one))
        : type !== 'result';
    };
    for (const record of recordsIn(path, this.options.promptsOnly ? isWanted : undefined)) {
      const { value } = record;
      if (value?.type === 'user') this.#prompts.push({ ...record, value });
      else if (!value?.$set || object(value.$set).messages) {
        yield* this.#flushPrompts(value ?? {});
        this.source = record;
        yield* value ? this.#other({ ...record, value }) : this.#gap(record, NOT_JSON);
      }
    }
    yield* this.#flushPrompts({});
  }

  *#other(record: MessageRecord): Generator<Event, void> {
    const { value } = record;
    const type = string(value.type);
    if (type === 'gemini') yield* this.#reply(record);
    else if (type && NOTICES.includes(type))
      yield* this.#say(record, [{ ...CLIENT, text: textOf(value.content) }]);
    else if (type !== undefined || !BOOKKEEPING.some((key) => key in value))
      yield* this.#gap(record, unknownType(type ?? Object.keys(value)[0]));
  }

  /** When the client rebuilds its history, as in a compaction, it saves messages again under new ids. */
  *#flushPrompts(next: Json): Generator<Event, void> {
    const prompts = this.#prompts;
    this.#prompts = [];
    const isRebuilt = isRebuiltReply(next) || next.$patch !== undefined || next.$set !== undefined;
    for (const record of prompts) {
      this.source = record;
      const isSummary = record === prompts.at(-1) && textOf(next.content) === AFTER_SUMMARY;
      yield* this.#results(record);
      yield* this.#prompt(record, isSummary ? SUMMARY : this.#sender, isRebuilt);
    }
  }

  *#prompt(record: MessageRecord, sender: Sender, mayBeCopy: boolean): Generator<Event, void> {
    const { content, displayContent } = record.value;
    const parts = blocksOf(content);
    const texts = parts.flatMap(({ text }) => string(text) ?? []);
    // A rebuilt history joins prompts that follow each other, so each part is checked by itself.
    const byPart = promptMessages(texts, sender).map((messages, index) =>
      this.#isNew(record, texts[index] ?? '', mayBeCopy) ? messages : [],
    );
    const shown = textOf(displayContent).trim();
    for (const [index, messages] of byPart.entries()) {
      const said = messages.flatMap((one) =>
        one.author === 'user' ? this.#asTyped(one, shown, texts.length) : one,
      );
      yield* this.#say(record, said, texts[index], index);
    }
    if (parts.some((part) => isObject(part.inlineData ?? part.fileData)))
      yield { kind: 'unreadable', at: this.#move(record), cause: 'picture' };
    const unknown = parts.find((part) => !KNOWN_PARTS.some((key) => key in part));
    if (unknown) yield* this.#gap(record, unknownType(Object.keys(unknown)[0] ?? 'user'));
  }

  /** The client sends other words than were typed for a custom command, and when a hook makes the model go on. */
  #asTyped(message: MessageContent, shown: string, parts: number): MessageContent[] {
    const isRepeated = shown === this.#lastTyped && !shown.startsWith('/');
    this.#lastTyped = shown || message.text;
    if (shown === '' || shown === message.text || parts > 1) return [message];
    if (isRepeated) return [{ ...HOOK, text: message.text }];
    return [
      { ...message, messageKind: 'relayed' },
      { ...YOU, text: shown },
    ];
  }

  *#reply(record: MessageRecord): Generator<Event, void> {
    const { value } = record;
    const isSubagent = this.#sender === TASK;
    const speaker = isSubagent ? msg('Subagent') : 'Gemini';
    const text = textOf(blocksOf(value.content).filter(({ thought }) => !thought));
    const thoughts = list(value.thoughts)
      .map(object)
      .map(({ subject, description }) => textOf([subject, description]));
    const messages: MessageContent[] = [
      { author: 'model', speaker: msg('{0}, thinking', speaker), text: thoughts.join('\n') },
      text === AFTER_SUMMARY
        ? { ...CLIENT, text }
        : { author: 'model', speaker, messageKind: isSubagent ? 'report' : 'reply', text },
    ];
    const isRebuilt = isRebuiltReply(value);
    yield* this.#say(
      record,
      messages.filter((one) => one.text !== '' && this.#isNew(record, one.text, isRebuilt)),
      text,
    );
    yield* this.#results(record);
  }

  *#results(record: MessageRecord): Generator<Event, void> {
    for (const call of this.#calls.take(record.value)) {
      const at = (this.at = positionOfCall(call, record, this.at));
      yield { kind: 'call', at, ...callOf(call) };
      const resultAt = (this.at = positionOfResult(call, record, at));
      const subagent = string(call.record.agentId);
      const isUnbacked = subagent !== undefined && this.options.hasSubagent?.(subagent) === false;
      for (const message of [...resultMessages(call, this.file.cwd ?? ''), ...this.#approvedPlan(call)]) {
        if (message.text.trim() === '') continue;
        yield {
          kind: 'message',
          at: resultAt,
          ...message,
          ...(isUnbacked && { messageKind: 'unbacked-report' }),
        };
      }
      if (call.hasPicture) yield { kind: 'unreadable', at: resultAt, cause: 'picture' };
    }
  }

  /** The approval names only the plan's file, which an earlier call wrote. */
  #approvedPlan(call: FinishedCall): MessageContent[] {
    if (/[/\\]plans[/\\]/.test(textOf(object(call.record.resultDisplay).filePath ?? call.args.file_path)))
      this.#plan = string(object(call.record.resultDisplay).newContent ?? call.args.content) ?? this.#plan;
    if (call.name !== 'exit_plan_mode' || !call.output.startsWith('Plan approved')) return [];
    return [
      {
        ...YOU,
        speaker: msg('A plan that you approved'),
        about: 'an approved plan',
        messageKind: 'approved',
        text: this.#plan,
      },
    ];
  }

  #isNew({ value }: MessageRecord, text: string, mayBeCopy: boolean): boolean {
    const digest = digestOf(text);
    const own = `${string(value.id)} ${digest}`;
    const isRepeat = this.#seen.has(own) || (mayBeCopy && this.#seen.has(digest));
    this.#seen.add(own).add(digest);
    return !isRepeat;
  }

  *#say(
    record: MessageRecord,
    messages: readonly MessageContent[],
    text = '',
    part = 0,
  ): Generator<Event, void> {
    const said = messages.filter((message) => message.text.trim() !== '');
    if (said.length > 0) this.#move(record, lineOf(record, text), part);
    for (const message of said) yield { kind: 'message', at: this.at, ...message };
  }

  *#gap(record: ChatRecord, reason: Translatable): Generator<Event, void> {
    const at = this.#move(record);
    this.options.onGap?.({ path: at.transcript, line: at.line, reason });
    yield { kind: 'unreadable', at, cause: 'damaged' };
  }

  #move({ value = {}, offset, line: first }: ChatRecord, line = first, part = 0): Position {
    const id = string(value.id);
    const record = id === undefined ? null : part === 0 ? id : `${id} ${part}`;
    const time = Math.max(this.at.time, timeOf(value));
    return (this.at = { ...this.at, offset, line: Math.max(line, this.at.line), record, time });
  }
}

/** A reply as the model gave it has its text as a string. */
function isRebuiltReply({ type, content }: Json): boolean {
  return type === 'gemini' && Array.isArray(content);
}

function unknownType(name = ''): Translatable {
  return msg('a record of an unknown type ({0})', name.slice(0, 40));
}
