// Where a chat's records, calls and results are.
import { basename } from 'node:path';
import type { Position } from '../../transcripts/event';
import { START } from '../../transcripts/lines';
import { savedTextOf, subjectOf, type FinishedCall } from './calls';
import { isInSubfolder, shortId } from './paths';
import { lineOf, timeOf, type ChatRecord } from './records';

export interface ChatFile {
  readonly path: string;
  readonly session: string;
  /** The folder that the client was started in, if that is known. */
  readonly cwd?: string | undefined;
}

/** The position before a chat's first record. */
export function startOf({ path, session }: ChatFile): Position {
  const name = basename(path).replace(/\.jsonl?$/, '');
  const label = isInSubfolder(path) ? shortId(name) : name.slice(-shortId(name).length);
  return { ...START, session, transcript: path, label, record: null, time: 0 };
}

/** A call is placed where its result is. In an indented chat, that is the line of the text that it was given. */
export function positionOfCall(call: FinishedCall, record: ChatRecord, earlier: Position): Position {
  const line = lineOf(record, savedTextOf(call) ?? subjectOf(call) ?? call.name, call.id);
  const time = Math.max(earlier.time, timeOf(call.record), timeOf(record.value ?? {}));
  return { ...earlier, line, offset: record.offset, record: call.id, time };
}

export function positionOfResult({ id, output }: FinishedCall, record: ChatRecord, call: Position): Position {
  return { ...call, line: Math.max(lineOf(record, output, id), call.line), record: `${id} result` };
}
