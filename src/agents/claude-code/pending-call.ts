// Lets the guard audit a tool call that has not run yet, as if it had succeeded.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, relative, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { NO_CACHE } from '../../transcripts/cache';
import { realPath } from '../../transcripts/disk';
import type { Message, Position } from '../../transcripts/event';
import { JobRunner } from '../../transcripts/jobs';
import { blocksOf, object } from '../../transcripts/json';
import { linesFrom, START } from '../../transcripts/lines';
import type { Session, Transcripts } from '../../transcripts/sessions';
import type { LocateOptions } from '../agent';
import type { PendingCall, PendingOperation, PendingWrite } from '../capabilities';
import { MAX_HISTORY_BYTES, pendingEventAt } from '../pending-call';
import { fileInStore } from '../store-paths';
import { fileOperations } from './file-operations';
import type { HookCall } from './hook-call';
import { locate, type Folders } from './locate';
import { promptHistory } from './prompt-history';
import { positionOf, readLine, startOf } from './records';
import type { ClaudeSession } from './session-events';
import { readTranscripts } from './sessions';
import { transcriptsIn } from './transcript-files';

/** The client saves records in batches, after about this delay. A longer wait would leave the guard less time. */
const FLUSH_MS = 300;
const POLL_MS = 25;

export function pendingCall(call: HookCall, options: Omit<LocateOptions, 'workspaces'>): PendingCall {
  // The client runs no hook in a workspace that the user has not trusted.
  const workspaces = [...new Set([call.projectDir, call.cwd])].map((path) => ({ path, trusted: true }));
  const locations = locate({ ...options, workspaces });
  return {
    locations,
    operations: pendingOperations(call, locations),
    transcriptsWith: async (writes) => transcriptsWithCall(locations, await positionOfCall(call), writes),
  };
}

/** What the call would do to the files of these stores, in order. */
function pendingOperations(call: HookCall, { stores, home }: Folders): PendingOperation[] {
  return fileOperations(call, {}, home).flatMap(({ path, operation }) => {
    // Unlike a path in a transcript, this one is on this machine, so it must really be inside the store.
    const [target] = stores
      .toSorted((a, b) => Number(a.globs !== undefined) - Number(b.globs !== undefined))
      .flatMap((store) => {
        const inside = relative(realPath(store.path), realPath(nativePath(path)));
        // From one drive to another there is no relative path.
        if (inside.startsWith(`..${sep}`) || isAbsolute(inside) || !/\.md$/i.test(inside)) return [];
        return fileInStore(`${store.path}/${inside}`.replaceAll(sep, '/'), [store]) ?? [];
      });
    return target ? { store: target.store, file: target.file, operation } : [];
  });
}

/** Git Bash writes `C:\Users` as `/c/Users`. */
function nativePath(path: string): string {
  return process.platform === 'win32' ? path.replace(/^\/([a-z])(?=\/)/i, '$1:') : path;
}

/**
 * The position that the call has, or will have, in its transcript. Records are saved in order, so all earlier ones
 * are on disk once the call is. `isWhole` is false if the user's last message may not be on disk yet.
 */
async function positionOfCall(call: HookCall): Promise<{ at: Position; isWhole: boolean }> {
  const start = startOf({ path: call.transcript, session: call.session });
  const deadline = Date.now() + FLUSH_MS;
  let cursor = START;
  let hasPrompt = call.promptId === undefined || call.transcript !== call.session;
  for (;;) {
    for (const line of existsSync(call.transcript) ? linesFrom(call.transcript, cursor) : []) {
      if (line.next.line > line.line) cursor = line.next;
      hasPrompt ||= line.bytes?.includes(call.promptId ?? '') === true;
      if (call.id === undefined || !line.bytes?.includes(call.id)) continue;
      const { record } = readLine(line);
      if (
        record?.type === 'assistant' &&
        blocksOf(object(record.message).content).some(({ id }) => id === call.id)
      ) {
        return { at: positionOf(line, record, start), isWhole: true };
      }
    }
    if (Date.now() >= deadline)
      return { at: { ...start, ...cursor, time: Date.now() }, isWhole: hasPrompt && cursor.line > 1 };
    await sleep(POLL_MS);
  }
}

/** The transcripts on disk, with one more call in one of them. `hasHistory` is false if only that session was read. */
async function transcriptsWithCall(
  locations: Folders,
  { at, isWhole }: { at: Position; isWhole: boolean },
  pending: readonly PendingWrite[],
): Promise<{ transcripts: Transcripts; hasHistory: boolean }> {
  const folders = [...new Set([...locations.ownFolders, dirname(at.session)])];
  const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const bytes = transcriptsIn(folders, locations.projectsDir, []).reduce(
    (sum, path) => sum + sizeOf(path),
    0,
  );
  const hasHistory = bytes <= MAX_HISTORY_BYTES;
  const onDisk = await readTranscripts(locations, hasHistory ? folders : [], {
    originSessions: [basename(at.session, '.jsonl')],
    cache: NO_CACHE,
    jobs: new JobRunner(),
  });
  const withContext = (session: Session): Session => {
    const full = onDisk.withContext(session) as ClaudeSession;
    if (session.id !== at.session) return full;
    const lacksStart = full.lacksStart === true || !isWhole;
    return { ...full, lacksStart, pending: [pendingEventAt(at)] } as ClaudeSession;
  };
  const writes = [...onDisk.writes, ...pending.map((write) => ({ ...write, at, amendedAt: undefined }))];
  const prompts = (): Message[] => promptHistory(locations).prompts;
  return { transcripts: { ...onDisk, writes, withContext, promptHistory: prompts }, hasHistory };
}
