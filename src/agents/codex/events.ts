// Turns a rollout into events. Most content is recorded twice: this reads the `response_item`, which the model saw.
import { msg, type Translatable } from '../../language/translatable';
import { unreadable, type Event, type Position } from '../../transcripts/event';
import { blocksOf, list, object, string, stringsIn, textOf, type Json } from '../../transcripts/json';
import type { Cursor, Line } from '../../transcripts/lines';
import type { OnGap } from '../../transcripts/sessions';
import { SUMMARY, type MessageContent } from '../senders';
import { CALL_TYPES, OUTPUT_TYPES, usesOf, type ToolUse } from './calls';
import { NAME, OTHER_AGENT, partsOf } from './messages';
import {
  isCopy,
  linesOf,
  mayBePrompt,
  positionOf,
  readLine,
  startOf,
  threadInfoOf,
  typesOf,
  type Rollout,
  type ThreadInfo,
} from './records';
import { callOf, readsOwnWords, resultOf } from './results';

export interface EventRange {
  readonly from?: Cursor;
  /** The first ordinal that is not read. */
  readonly end?: number | undefined;
  readonly onGap?: OnGap | undefined;
  /** Skips, without parsing, the records that cannot hold a prompt or a reply. */
  readonly promptsOnly?: boolean;
}

/** Record types that only repeat other records, or hold settings and counts. */
const BOOKKEEPING =
  /^(?:event_msg|session_meta|turn_context|world_state|token_usage_record|inter_agent_communication_metadata|retained_context)$/;
/** Item types that hold nothing to search: tool lists, encrypted summaries and snapshots. */
const SILENT_ITEMS =
  /^(?:additional_tools|tool_search_\w+|(?:context_)?compaction\w*|ghost_snapshot|image_generation_call)$/;
const NO_START = msg('does not start as a Codex transcript does, so its format may be new');
/** With more calls than this waiting for a result, the oldest is dropped. */
const MAX_OPEN_CALLS = 64;

/** Reports gaps, and never throws. */
export function* eventsIn(
  rollout: Rollout,
  { from, end = Infinity, onGap, promptsOnly }: EventRange = {},
): Generator<Event, void> {
  const reader = new Reader(rollout, onGap);
  try {
    const [first] = from ? linesOf(rollout.path) : [];
    if (first && from && from.line > 1) reader.take(first);
    for (const line of linesOf(rollout.path, from)) {
      if (promptsOnly && !mayBePrompt(line)) continue;
      const events = reader.take(line);
      if (reader.ordinal >= end) return;
      yield* events;
    }
  } catch (error) {
    onGap?.(unreadable(rollout.path, error), true);
    yield { kind: 'unreadable', at: { ...reader.at, line: 0 }, cause: 'damaged' };
  }
}

class Reader {
  at: Position;
  ordinal = 0;
  #thread: ThreadInfo | undefined;
  readonly #open = new Map<string, ToolUse[]>();
  /** The commands of a script that also read memory, so that their output can be told from the memory. */
  #commands: Json[] | undefined;

  constructor(
    rollout: Rollout,
    private readonly onGap: OnGap | undefined,
  ) {
    this.at = startOf(rollout);
  }

  take(line: Line): Event[] {
    if (this.#thread && !this.#commands && BOOKKEEPING.test(typesOf(line)?.[0] ?? '')) return [];
    const { record, damage } = readLine(line);
    if (!record && !damage) return [];
    this.at = positionOf(line, record, this.at);
    if (!record) {
      // Codex may still be writing the last line.
      if (line.next.line > line.line || !line.bytes) return this.#gap(damage ?? '');
      return [];
    }
    this.ordinal = Number(record.ordinal) || this.ordinal;
    if (this.#thread) return isCopy(record, this.#thread) ? [] : this.#eventsOf(record, this.#thread);
    const known = threadInfoOf(record);
    this.#thread = known ?? { cwd: '/', sender: 'unknown', parent: undefined, firstOwn: 0, base: undefined };
    return known ? [] : this.#gap(NO_START);
  }

  #eventsOf(record: Json, thread: ThreadInfo): Event[] {
    const payload = object(record.payload);
    const type = string(record.type) ?? '';
    if (type === 'response_item') return this.#itemEvents(payload, thread);
    if (type === 'compacted') return this.#messages([{ ...SUMMARY, text: string(payload.message) ?? '' }]);
    if (type === 'inter_agent_communication')
      return this.#messages([{ ...OTHER_AGENT, text: textOf(payload.content) }]);
    if (object(payload.item).type === 'CommandExecution') this.#commands?.push(object(payload.item));
    return BOOKKEEPING.test(type) ? [] : this.#unknown(type, record);
  }

  #itemEvents(payload: Json, thread: ThreadInfo): Event[] {
    const type = string(payload.type) ?? '';
    if (type === 'message') return this.#messages(partsOf(payload, thread));
    if (type === 'agent_message') return this.#messages([{ ...OTHER_AGENT, text: textOf(payload.content) }]);
    if (type === 'reasoning') {
      const text = textOf([...list(payload.summary), ...list(payload.content)]);
      return this.#messages([{ author: 'model', speaker: msg('{0}, thinking', NAME), text }]);
    }
    if (type === 'web_search_call')
      return [
        { kind: 'call', at: this.at, ...callOf([{ name: 'web_search', fields: object(payload.action) }]) },
      ];
    if (CALL_TYPES.has(type)) return this.#call(payload);
    if (OUTPUT_TYPES.has(type)) return this.#output(payload, thread);
    return SILENT_ITEMS.test(type) ? [] : this.#unknown(type, payload);
  }

  #call(payload: Json): Event[] {
    const uses = usesOf(payload);
    this.#open.set(string(payload.call_id) ?? '', uses);
    const [oldest = ''] = this.#open.keys();
    if (this.#open.size > MAX_OPEN_CALLS) this.#open.delete(oldest);
    this.#commands = uses.length > 1 && uses.some(readsOwnWords) ? [] : undefined;
    return [{ kind: 'call', at: this.at, ...callOf(uses) }];
  }

  #output(payload: Json, { cwd }: ThreadInfo): Event[] {
    const id = string(payload.call_id) ?? '';
    const uses = this.#open.get(id) ?? [{ name: 'tool', fields: {} }];
    const commands = (this.#commands ?? []).map(({ command, aggregated_output: output }) =>
      resultOf([{ name: 'exec_command', fields: { command } }], { output }, cwd),
    );
    this.#open.delete(id);
    this.#commands = undefined;
    const hasPicture = blocksOf(payload.output).some(({ type }) => type === 'input_image');
    return this.#messages([
      ...(commands.length > 0 ? commands : [resultOf(uses, payload, cwd)]),
      ...(hasPicture ? (['picture'] as const) : []),
    ]);
  }

  #messages(parts: readonly (MessageContent | 'picture')[]): Event[] {
    const { at } = this;
    return parts.flatMap((part): Event | [] =>
      part === 'picture'
        ? { kind: 'unreadable', at, cause: part }
        : part.text
          ? { kind: 'message', at, ...part }
          : [],
    );
  }

  /** A record with no words in it cannot be anyone's source. */
  #unknown(type: string, content: Json): Event[] {
    const hasWords = stringsIn(content).some((text) => /[ \u2e80-\ud7ff]/.test(text));
    return hasWords ? this.#gap(msg('a record of an unknown type ({0})', type.slice(0, 40))) : [];
  }

  #gap(reason: Translatable): Event[] {
    const { at } = this;
    this.onGap?.({ path: at.transcript, line: at.line, reason });
    return [{ kind: 'unreadable', at, cause: 'damaged' }];
  }
}
