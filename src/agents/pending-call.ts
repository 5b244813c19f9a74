// What the adapters share for the guard, which audits a call that has not run yet.
import type { Position, ToolCall } from '../transcripts/event';

/** All of a project's transcripts are read if they fit in this size. A higher limit traces more copies, but is slower. */
export const MAX_HISTORY_BYTES = 4 * 2 ** 20;

/** Stands for the call among its session's events, since the transcript may not have it yet. */
export function pendingEventAt(at: Position): ToolCall {
  return { kind: 'call', at, caller: '', tool: '', toolKind: 'other', about: undefined, text: '' };
}
