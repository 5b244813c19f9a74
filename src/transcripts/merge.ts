import type { Event } from './event';

export interface EventStream {
  /** The earliest possible time of the first event. The stream is not opened before the merge reaches it. */
  readonly start: number;
  readonly events: Iterator<Event, void>;
}

/** Interleaves transcripts by time, keeping the order within each. */
export function* mergeByTime(streams: readonly EventStream[]): Generator<Event, void> {
  const waiting = streams.toSorted((a, b) => b.start - a.start);
  const open: { head: Event; events: EventStream['events'] }[] = [];
  for (;;) {
    let first = open[0];
    for (const stream of open) if (first && stream.head.at.time < first.head.at.time) first = stream;
    const due = waiting.at(-1);
    if (due && (!first || due.start <= first.head.at.time)) {
      waiting.pop();
      const next = due.events.next();
      if (!next.done) open.push({ head: next.value, events: due.events });
    } else if (first) {
      yield first.head;
      const next = first.events.next();
      if (next.done) open.splice(open.indexOf(first), 1);
      else first.head = next.value;
    } else return;
  }
}
