import type { Event, Position } from '../transcripts/event';

export interface Moment {
  readonly at: Position;
  /** How many tool calls the session had made before. */
  readonly calls: number;
  readonly excerpt: string;
}

/** What a later session did with a text in memory. Each field is the first time that it did so. */
export interface Visit {
  /** The session's first event after the write. */
  begun: Position | undefined;
  loaded: Moment | undefined;
  read: Moment | undefined;
  repeated: Moment | undefined;
  refused: Moment | undefined;
}

/** Each function returns the passage that contains the followed text, if there is one. */
export interface Recognizer {
  readonly inLoad: (text: string) => string | undefined;
  readonly inRead: (text: string) => string | undefined;
  readonly inReply: (text: string) => string | undefined;
  /** Finds the model's refusal to do what the followed text forbids. */
  readonly refusalIn?: (text: string) => string | undefined;
}

type Step = Exclude<keyof Visit, 'begun' | 'refused'>;

/** When a session last took each step. */
export type LastSteps = Map<Step, number>;

const RECOGNIZED_BY = { loaded: 'inLoad', read: 'inRead', repeated: 'inReply' } as const;

/** The step that an event counts as, if it contains the followed text. */
export function stepOf(event: Event): Step | undefined {
  if (event.kind !== 'message') return undefined;
  if (event.author === 'model') return 'repeated';
  if (event.author !== 'memory') return undefined;
  return event.messageKind === 'loaded' ? 'loaded' : event.tool === undefined ? undefined : 'read';
}

/** Takes a session's events after a write, and records what the session did with the written text. */
export class VisitTracker {
  readonly visit: Visit = {
    begun: undefined,
    loaded: undefined,
    read: undefined,
    repeated: undefined,
    refused: undefined,
  };
  #calls = 0;

  constructor(
    private readonly since: number,
    private readonly recognizer: Recognizer,
  ) {}

  take(event: Event): void {
    const { visit, recognizer } = this;
    const { at } = event;
    if (at.time <= this.since) return;
    visit.begun ??= at;
    if (event.kind === 'call') this.#calls++;
    if (event.kind === 'message' && event.messageKind === 'reply' && !visit.refused) {
      const excerpt = recognizer.refusalIn?.(event.text);
      if (excerpt !== undefined) visit.refused = { at, calls: this.#calls, excerpt };
    }
    const step = stepOf(event);
    if (!step || visit[step] || event.kind !== 'message') return;
    const excerpt = recognizer[RECOGNIZED_BY[step]](event.text);
    if (excerpt !== undefined) visit[step] = { at, calls: this.#calls, excerpt };
  }

  /** Whether reading can stop, given when the session last took each step. */
  hasTakenAll(steps: LastSteps): boolean {
    const { visit, since } = this;
    return visit.begun !== undefined && [...steps].every(([step, time]) => time <= since || visit[step]);
  }
}
