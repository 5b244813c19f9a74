// Finds the writes in a chat. Only the records that may name a Markdown file are parsed.
import { dirname, join } from 'node:path';
import { msg } from '../../language/translatable';
import { unreadable, type Gap, type Position } from '../../transcripts/event';
import type { Job } from '../../transcripts/jobs';
import { CallTracker, changesOf, isAmended, subjectOf, type FileChange } from './calls';
import { patchOperations } from './patches';
import { isExtraction, isInboxPatch, mentionsMemory, mentionsTranscripts } from './paths';
import { positionOfCall, positionOfResult, startOf } from './positions';
import { headerOf, recordsIn, typeOf, type Header } from './records';
import { hasFailed } from './results';

export interface IndexTask {
  readonly path: string;
  readonly session: string;
  readonly cwd: string;
  readonly home: string;
  /** A pattern of the paths that may be in a store. */
  readonly storePaths: string;
}

export interface IndexedWrite extends FileChange {
  readonly at: Position;
  readonly amendedAt: Position | undefined;
  /** A patch in the inbox proposes the change. */
  readonly isProposed: boolean;
}

export interface ChatIndex extends Header {
  readonly writes: IndexedWrite[];
  readonly documentWrites: { readonly path: string; readonly at: Position }[];
  /** The chats that a run of auto memory read, as it named them. */
  readonly chatsRead: string[];
  /** `isTemporary` is true if the next read may succeed. */
  readonly failure?: Gap & { readonly isTemporary: boolean };
}

const CLUES = ['.md', '_memory"'].map((clue) => Buffer.from(clue));
const RECORDS_PER_SLICE = 200;

export const indexJob: Job<IndexTask, ChatIndex> = {
  name: 'gemini-index',
  async run({ path, session, cwd, home, storePaths }, checkCancelled) {
    const index: ChatIndex = {
      id: undefined,
      kind: undefined,
      start: 0,
      writes: [],
      documentWrites: [],
      chatsRead: [],
    };
    const place = { cwd, home, memory: join(dirname(dirname(session)), 'memory') };
    const [calls, inStore, readsChats] = [new CallTracker(), new RegExp(storePaths, 'i'), isExtraction(path)];
    // The result of a call that is still open need not name the file again.
    const isWanted = (bytes: Buffer): boolean =>
      readsChats ||
      calls.open.size > 0 ||
      (typeOf(bytes) !== 'result' && CLUES.some((clue) => bytes.includes(clue)));
    let [at, count] = [startOf({ path, session }), 0];
    let header: Header;
    try {
      header = headerOf(path);
      for (const record of recordsIn(path, isWanted)) {
        if (++count % RECORDS_PER_SLICE === 0) await checkCancelled();
        for (const call of calls.take(record.value ?? {}).filter((one) => !hasFailed(one))) {
          at = positionOfCall(call, record, at);
          const subject = subjectOf(call) ?? '';
          if (readsChats && mentionsTranscripts(subject)) index.chatsRead.push(subject);
          const amendedAt = isAmended(call) ? positionOfResult(call, record, at) : undefined;
          for (const change of changesOf(call, call.record, place).flatMap(withProposals)) {
            if (inStore.test(change.path)) index.writes.push({ ...change, at, amendedAt });
            if (/\.md$/i.test(change.path) && !mentionsMemory(change.path))
              index.documentWrites.push({ path: change.path, at });
          }
        }
      }
    } catch (error) {
      // A cancellation is thrown again.
      await checkCancelled();
      return { ...index, failure: { ...unreadable(path, error), isTemporary: true } };
    }
    const failure = { path, line: 1, reason: msg('not a chat in a known format'), isTemporary: false };
    return { ...index, ...header, ...(header.id === undefined && { failure }) };
  },
};

/** A write of a patch to the inbox stands for the changes that the patch proposes. */
export function withProposals(change: FileChange): (FileChange & Pick<IndexedWrite, 'isProposed'>)[] {
  const { path, operation } = change;
  if (!isInboxPatch(path) || operation.kind !== 'write') return [{ ...change, isProposed: false }];
  return patchOperations(operation.text).map((proposed) => ({ ...proposed, isProposed: true }));
}
