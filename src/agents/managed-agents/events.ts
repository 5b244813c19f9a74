// Converts a hosted session's events to Memblame's, each with its real author.
import type { BetaManagedAgentsSessionEvent as HostedEvent } from '@anthropic-ai/sdk/resources/beta/sessions/events';
import { msg } from '../../language/translatable';
import type { Event, Message, Position, ToolCall, ToolKind, UnreadableEvent } from '../../transcripts/event';
import { mentionsDependency } from '../../transcripts/recorded-path';
import { OUTSIDE_COMMAND, SEARCH_PATTERN } from '../../transcripts/shell-commands';

type ToolUseEvent = Extract<HostedEvent, { input: unknown; name: string }>;
type Block = NonNullable<
  Extract<HostedEvent, { type: 'agent.tool_result' | 'user.message' }>['content']
>[number];
type EventContent = Omit<Message, 'at'> | Omit<ToolCall, 'at'> | Omit<UnreadableEvent, 'at'>;

const TOOL_KINDS = new Map<string, ToolKind>([
  ['read', 'read'],
  ['glob', 'search'],
  ['grep', 'search'],
  ['bash', 'shell'],
  ['web_fetch', 'web'],
  ['web_search', 'web'],
]);
const MEMORY_MOUNT = /\/mnt\/memory\b/;
const READING_TOOLS = /^(?:read|grep|glob|web_fetch|web_search)$/;
const WRITING_TOOLS = /^(?:write|edit)$/;
const YOU = { kind: 'message', author: 'user', speaker: msg('You') } as const;
const AGENT = { kind: 'message', author: 'model', speaker: msg('Agent') } as const;

export function instructionsAt(at: Position, text: string): Message {
  return {
    kind: 'message',
    at,
    author: 'instructions',
    speaker: msg('Your instructions'),
    messageKind: 'loaded',
    text,
  };
}

/** Reads one session and its threads. An event's `line` is its number in its thread, from 1. */
export class EventReader {
  readonly #uses = new Map<string, ToolUseEvent>();
  /** A subagent's calls are posted to the main thread as well. */
  readonly #seen = new Set<string>();
  #last: Position;

  constructor(session: string) {
    this.#last = { session, transcript: session, label: session, line: 0, offset: 0, record: null, time: 0 };
  }

  /** The position just before the first event. */
  get start(): Position {
    return this.#last;
  }

  switchToThread(thread: string): void {
    this.#last = {
      ...this.#last,
      transcript: `${this.#last.session}/${thread}`,
      label: thread,
      line: 0,
      time: 0,
    };
  }

  read(event: HostedEvent): Event[] {
    const time = Date.parse(event.processed_at ?? '') || this.#last.time;
    const at = (this.#last = { ...this.#last, line: this.#last.line + 1, record: event.id, time });
    if (this.#seen.has(event.id)) return [];
    this.#seen.add(event.id);
    return this.#contentOf(event, at).map((message) => ({ ...message, at }));
  }

  #contentOf(event: HostedEvent, at: Position): EventContent[] {
    switch (event.type) {
      case 'user.message': {
        const [typed, attached] = [true, false].map((isText) =>
          textOf(event.content.filter(({ type }) => (type === 'text') === isText)),
        );
        // In a subagent's thread, a "user" message comes from another agent.
        const asker = at.transcript === at.session ? YOU : AGENT;
        const file = {
          kind: 'message',
          author: 'tool',
          speaker: msg('Attached document'),
          tool: 'attachment',
        } as const;
        return [
          { ...asker, text: typed ?? '' },
          ...(attached ? [{ ...file, text: attached }] : []),
          ...unreadableIn(event.content),
        ];
      }
      case 'user.define_outcome':
        return [
          {
            ...YOU,
            text: `${event.description}\n\n${event.rubric.type === 'text' ? event.rubric.content : ''}`,
          },
        ];
      case 'user.tool_confirmation':
        return event.deny_message ? [{ ...YOU, text: event.deny_message, refuses: true }] : [];
      case 'system.message':
        return [instructionsAt(at, textOf(event.content))];
      case 'agent.message':
        return [{ ...AGENT, messageKind: 'reply', text: textOf(event.content) }];
      case 'agent.thread_message_received':
        return [
          { ...AGENT, speaker: msg('Another agent'), messageKind: 'report', text: textOf(event.content) },
        ];
      case 'agent.tool_use':
      case 'agent.mcp_tool_use':
      case 'agent.custom_tool_use':
        this.#uses.set(event.id, event);
        return [
          {
            kind: 'call',
            caller: 'Claude',
            tool: toolOf(event),
            toolKind: kindOf(event),
            about: subjectOf(event),
            text: writtenTextOf(event),
          },
        ];
      // The two `user.` results come from the program that runs the tools, not from a person.
      case 'agent.tool_result':
      case 'user.tool_result':
        return this.#resultOf(event.tool_use_id, event);
      case 'user.custom_tool_result':
        return this.#resultOf(event.custom_tool_use_id, event);
      case 'agent.mcp_tool_result':
        return this.#resultOf(event.mcp_tool_use_id, event);
      default:
        return [];
    }
  }

  #resultOf(id: string, result: { content?: readonly Block[]; is_error?: boolean | null }): EventContent[] {
    const use = this.#uses.get(id);
    const [tool, about, failed] = [
      use ? toolOf(use) : 'a tool',
      use && subjectOf(use),
      result.is_error === true,
    ];
    const message = {
      kind: 'message',
      speaker: msg('{0} result', tool),
      tool,
      toolKind: use && kindOf(use),
      about,
      failed,
      text: textOf(result.content ?? []),
    } as const;
    if (use?.type !== 'agent.tool_use') return [{ ...message, author: 'tool', outside: use !== undefined }];
    if (tool.startsWith('web_')) return [{ ...message, author: 'tool', outside: true }];
    if (WRITING_TOOLS.test(tool) && !failed) return [{ ...message, author: 'echo' }];
    const outside = mentionsDependency(about ?? '') || (tool === 'bash' && OUTSIDE_COMMAND.test(about ?? ''));
    return [
      MEMORY_MOUNT.test(about ?? '')
        ? { ...message, author: 'memory' }
        : { ...message, author: 'tool', outside },
    ];
  }
}

function toolOf(use: ToolUseEvent): string {
  return use.type === 'agent.mcp_tool_use' ? `${use.mcp_server_name}/${use.name}` : use.name;
}

/** Only the built-in tools are known by their names. */
function kindOf({ type, name }: ToolUseEvent): ToolKind {
  return (type === 'agent.tool_use' ? TOOL_KINDS.get(name) : undefined) ?? 'other';
}

function subjectOf({ input }: ToolUseEvent): string | undefined {
  return ['file_path', 'command', 'url', 'query', 'path', 'pattern']
    .map((key) => input[key])
    .find((value) => typeof value === 'string');
}

/** The text that a call could write somewhere, and that may come back as output. */
function writtenTextOf({ type, name, input }: ToolUseEvent): string {
  if (type === 'agent.tool_use' && READING_TOOLS.test(name)) return '';
  return Object.entries(input)
    .flatMap(([key, value]) =>
      key === 'old_string' ? [] : typeof value === 'string' ? value : JSON.stringify(value),
    )
    .join('\n')
    .replace(SEARCH_PATTERN, '');
}

function textOf(blocks: readonly Block[]): string {
  return blocks
    .flatMap((block) => {
      if (block.type === 'text') return block.text;
      if (block.type === 'search_result') return block.content.map(({ text }) => text);
      return block.type === 'document' && block.source.type === 'text' ? block.source.data : [];
    })
    .join('\n');
}

/** The parts of a user's message that cannot be searched. */
function unreadableIn(blocks: readonly Block[]): EventContent[] {
  return blocks.flatMap((block): EventContent[] => {
    if (block.type === 'image') return [{ kind: 'unreadable', cause: 'picture' }];
    const isUnread = block.type === 'redacted' || (block.type === 'document' && block.source.type !== 'text');
    return isUnread ? [{ kind: 'unreadable', cause: 'unrecorded' }] : [];
  });
}
