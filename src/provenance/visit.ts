import type { Event, Position } from '../transcript/event';

export interface Moment {
  readonly at: Position;
  /** How many tool calls the session had made before. */
  readonly calls: number;
  readonly excerpt: string;
}

/** What one later session did with something in memory. Each is the first time that it did. */
export interface Visit {
  /** Its first event after the write. */
  begun: Position | undefined;
  loaded: Moment | undefined;
  read: Moment | undefined;
  repeated: Moment | undefined;
}

/** Each gives the passage of a text that holds the thing, if one does. */
export interface Recognizer {
  readonly inLoad: (text: string) => string | undefined;
  readonly inRead: (text: string) => string | undefined;
  readonly inReply: (text: string) => string | undefined;
}

/** Folds one session's events after a write into what it did with what was written. */
export class VisitFold {
  readonly visit: Visit = { begun: undefined, loaded: undefined, read: undefined, repeated: undefined };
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
    if (event.kind !== 'speech') return;
    const moment = (excerpt: string | undefined): Moment | undefined =>
      excerpt === undefined ? undefined : { at, calls: this.#calls, excerpt };
    if (event.author === 'model') visit.repeated ??= moment(recognizer.inReply(event.text));
    else if (event.author !== 'memory') return;
    else if (event.manner === 'loaded') visit.loaded ??= moment(recognizer.inLoad(event.text));
    else if (event.tool !== undefined) visit.read ??= moment(recognizer.inRead(event.text));
  }
}
