// Replays a store's writes and reads, to tell what each file held and whether all of that text is known.
import { addTo } from '../language/groups';
import type { Position } from './event';
import { textAfter } from './replay';
import type { FileRead, Fragment, Operation, Write } from './sessions';
import { digestOf } from './stamp';

/** A file as one record shows it. */
export interface FileState {
  readonly at: Position;
  /** The call made this state. Otherwise the agent only found the file so. */
  readonly isWritten: boolean;
  /** Null where the call deleted the file. It is only a best guess if there is a `part`. */
  readonly text: string | null;
  /** Set if the whole text is not known: what the call is known to have changed. */
  readonly part?: Fragment | undefined;
}

const UNKNOWN_CHANGE: Fragment = { before: '', after: '' };

/** The key under which two spellings of a file's name are one file. */
export function fileKeyOf(file: string): string {
  return file.normalize('NFC').toLowerCase();
}

/** What happened to each file of one store, oldest first, by `fileKeyOf`. A renamed file takes its records along. */
export function recordsByFile(
  writes: readonly Write[],
  reads: readonly FileRead[],
): Map<string, (Write | FileRead)[]> {
  const records = new Map<string, (Write | FileRead)[]>();
  const add = (record: Write | FileRead): void => {
    const key = fileKeyOf(record.file);
    if ('operation' in record && record.operation.kind === 'move') {
      const from = fileKeyOf(record.operation.from);
      const moved = records.get(from) ?? [];
      records.delete(from);
      for (const one of moved) addTo(records, key, one);
    }
    addTo(records, key, record);
  };
  let next = 0;
  for (const write of writes) {
    for (let read; (read = reads[next]) && read.at.time < write.at.time; next++) add(read);
    add(write);
  }
  reads.slice(next).forEach(add);
  return records;
}

/** The states of one file, oldest first. */
export function statesOf(records: readonly (Write | FileRead)[]): FileState[] {
  const states: FileState[] = [];
  /** The last record that showed the whole text, unless something has changed it since. */
  let confirmed: Position | undefined;
  const wholeText = (): string | null | undefined => (states.at(-1)?.part ? undefined : states.at(-1)?.text);
  const found = (at: Position, text: string | undefined): void => {
    if (text === undefined) return;
    if (text !== (wholeText() ?? '')) states.push({ at, isWritten: false, text });
    confirmed = at;
  };
  for (const record of records) {
    const { at } = record;
    if (!('operation' in record)) {
      const known = wholeText();
      found(at, known && digestOf(known) === record.digest ? known : record.text());
      continue;
    }
    const { operation } = record;
    // A background job's text comes from the file as it is today.
    if (at.isInferred ?? record.runs ?? record.sessionsRead ?? record.isUncertain) confirmed = undefined;
    else if (operation.kind !== 'move') {
      const before = record.isBeforeExact ? record.before : undefined;
      found(at, before);
      const text = textAfter(operation, before ?? states.at(-1)?.text ?? undefined);
      const isWhole = text !== undefined && isReplayExact(operation, at, confirmed);
      // One command may change a file several times.
      if (states.at(-1)?.isWritten && states.at(-1)?.at === at && isWhole) states.pop();
      states.push(
        operation.kind === 'remove'
          ? { at, isWritten: true, text: null }
          : { at, isWritten: true, text: text ?? '', part: isWhole ? undefined : partOf(operation) },
      );
      confirmed = isWhole ? at : undefined;
    }
  }
  return states;
}

/** An edit tool refuses a file that has changed since its session saw it. A shell command does not look. */
function isReplayExact(operation: Operation, at: Position, confirmed: Position | undefined): boolean {
  const isSameTranscript = confirmed?.transcript === at.transcript;
  switch (operation.kind) {
    case 'write':
      return !operation.isInexact;
    case 'append':
      return !operation.isInexact && isSameTranscript && confirmed.line === at.line;
    case 'replace':
      return (
        isSameTranscript &&
        operation.replacements.length > 0 &&
        operation.replacements.every(({ from }) => typeof from === 'string')
      );
    default:
      return operation.kind === 'remove';
  }
}

function partOf(operation: Operation): Fragment {
  if (operation.kind === 'replace') return operation.fragment;
  const isText = operation.kind === 'write' || operation.kind === 'append';
  return isText ? { before: '', after: operation.text } : UNKNOWN_CHANGE;
}
