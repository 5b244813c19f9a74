// Turns a transcript's records into events.
import { msg, type Translatable } from '../../language/translatable';
import { NOT_JSON, READ_FAILED, type Event, type Position } from '../../transcripts/event';
import { blocksOf, list, object, parseObject, string, textOf, type Json } from '../../transcripts/json';
import type { OnGap } from '../../transcripts/sessions';
import { SUMMARY, type MessageContent } from '../senders';
import type { PathContext } from './memory-paths';
import { CLIENT, promptMessages, type Conversation } from './prompts';
import { positionOf, startOf, versionProblemIn, type RawRecord } from './records';
import {
  callOf,
  nestedCallIn,
  replyIn,
  resultOf,
  subjectOf,
  toolKindOf,
  writtenTextOf,
  type Call,
} from './tools';

/** All that is needed to decode one transcript. Plain data. */
export interface Transcript extends Conversation {
  readonly transcript: string;
  readonly session: string;
  readonly cwd: string;
  readonly paths: PathContext;
}

const NAME = 'OpenClaw';
/** These records hold nothing that the model saw. */
const BOOKKEEPING = /^(?:session|session_info|model_change|thinking_level_change|custom|label|leaf|reset)$/;
/** A JSON string with several words, or with letters of a script that has no spaces. */
const PROSE = /"[^"\s]+ [^"\s]+ [^"]|\p{Lo}/u;

/** Never throws: what cannot be read becomes an `unreadable` event. */
export function* eventsIn(
  source: Transcript,
  records: Iterable<RawRecord>,
  onGap?: OnGap,
): Generator<Event, void> {
  const { transcript: path } = source;
  const decoder = new Decoder(source);
  let at = startOf(path, source.session);
  try {
    for (const raw of records) {
      if (raw.text?.trim() === '') continue;
      const record = parseObject(raw.text);
      at = positionOf(raw, record, at);
      const problem = record ? (versionProblemIn(record) ?? (yield* decoder.eventsOf(record, at))) : NOT_JSON;
      if (!problem) continue;
      onGap?.({ path, line: at.line, reason: problem });
      yield { kind: 'unreadable', at, cause: 'damaged' };
    }
  } catch {
    onGap?.({ path, line: at.line, reason: READ_FAILED }, true);
    yield { kind: 'unreadable', at, cause: 'damaged' };
  }
}

class Decoder {
  readonly #calls = new Map<unknown, Call>();
  /** The calls whose result only wraps those of the calls inside them. */
  readonly #wrappers = new Set<unknown>();

  constructor(private readonly source: Transcript) {}

  /** Returns why the record was not understood, if it may hold someone's words. */
  *eventsOf(record: Json, at: Position): Generator<Event, Translatable | undefined> {
    const message = record.type === 'message' ? object(record.message) : record;
    const kind = string(record.type === 'message' ? message.role : record.type) ?? '';
    const nested = nestedCallIn(message);
    if (nested) {
      if (this.#calls.get(nested.parent)?.name !== nested.call.name) yield* this.#call(nested.call, at);
      this.#wrappers.add(nested.parent);
      yield* said(this.#resultOf(nested.call, nested.result), at);
    } else if (kind === 'assistant') yield* this.#assistant(message, at);
    else if (kind === 'user') {
      for (const part of promptMessages(message, this.source)) yield* said(part, at);
      const hasMedia = list(object(message.__openclaw).media).length > 0;
      if (hasMedia || blocksOf(message.content).some(({ type }) => type !== 'text'))
        yield { kind: 'unreadable', at, cause: 'picture' };
    } else if (kind === 'toolResult') {
      const { toolCallId: id, toolName } = message;
      const result = this.#resultOf(this.#calls.get(id) ?? callOf({ name: toolName }), message);
      this.#calls.delete(id);
      yield* said(this.#wrappers.delete(id) ? { ...result, author: 'echo' } : result, at);
    } else if (kind === 'bashExecution') {
      const call = { name: 'exec', input: { command: message.command } };
      yield* said(this.#resultOf(call, { content: message.output }), at);
    } else if (/^(?:compaction|branch_?summary)/i.test(kind)) {
      yield* said({ ...SUMMARY, text: textOf(message.summary) }, at);
    } else if (kind === 'custom_message' || (message !== record && /^(?:custom|system)$/.test(kind))) {
      yield* said({ ...CLIENT, text: textOf(message.content) }, at);
    } else if (!BOOKKEEPING.test(kind) && PROSE.test(JSON.stringify(record))) {
      return msg('a record of an unknown kind ({0})', kind.slice(0, 40));
    }
    return undefined;
  }

  *#assistant(message: Json, at: Position): Generator<Event, void> {
    // A mirror repeats what the model sent to a chat from another session.
    const isClient = message.provider === 'openclaw' && message.model !== 'delivery-mirror';
    for (const block of blocksOf(message.content)) {
      if (block.type === 'toolCall') {
        const call = callOf(block);
        this.#calls.set(block.id, call);
        yield* this.#call(call, at);
      } else if (block.type === 'thinking') {
        yield* said(
          { author: 'model', speaker: msg('{0}, thinking', NAME), text: textOf(block.thinking) },
          at,
        );
      } else {
        const text = string(block.text) ?? '';
        yield* said(isClient ? { ...CLIENT, text } : this.#reply(text), at);
      }
    }
  }

  *#call(call: Call, at: Position): Generator<Event, void> {
    const [toolKind, about, text] = [toolKindOf(call), subjectOf(call), writtenTextOf(call)];
    yield { kind: 'call', at, caller: NAME, tool: call.name, toolKind, about, text };
    yield* said(this.#reply(replyIn(call) ?? ''), at);
  }

  #reply(text: string): MessageContent {
    return this.source.hasParent
      ? { author: 'model', speaker: msg('Subagent'), messageKind: 'report', text }
      : { author: 'model', speaker: NAME, messageKind: 'reply', text };
  }

  #resultOf(call: Call, result: Json): MessageContent {
    return resultOf(call, result, this.source.cwd, this.source.paths);
  }
}

function said(content: MessageContent, at: Position): Event[] {
  return content.text.trim() === '' ? [] : [{ kind: 'message', at, ...content }];
}
