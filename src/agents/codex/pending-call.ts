// Lets the guard audit a call that has not run yet: one of a session, or of the job that consolidates memory.
import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { statementsOnlyIn } from '../../memory/content';
import { memoryPatternsOf } from '../../memory/layout';
import { NO_CACHE } from '../../transcripts/cache';
import { realPath } from '../../transcripts/disk';
import { matchesAny } from '../../transcripts/globs';
import { JobRunner } from '../../transcripts/jobs';
import { object, string } from '../../transcripts/json';
import { textAfter } from '../../transcripts/replay';
import type { Transcripts } from '../../transcripts/sessions';
import type { LocateOptions } from '../agent';
import type { PendingCall, PendingOperation, PendingWrite } from '../capabilities';
import type { FileLine } from '../notes';
import { backgroundWrites } from './background-writes';
import { operationsOf } from './calls';
import { catalogOf, rolloutsIn } from './catalog';
import { documentsIn } from './documents';
import { LAYOUT } from './layout';
import { locate, type Folders } from './locate';
import { copiesIn } from './notes';
import { threadIdOf } from './paths';
import { linesOf, startOf } from './records';
import { Threads, type CodexSession } from './threads';

export function pendingCall(input: string, options: Omit<LocateOptions, 'workspaces'>): PendingCall {
  const call = object(JSON.parse(input));
  const cwd = resolve(string(call.cwd) ?? '.');
  const transcript = string(call.transcript_path);
  const folders = locate({ ...options, workspaces: [{ path: cwd, trusted: true }] });
  const use = { name: string(call.tool_name) ?? '', fields: object(call.tool_input) };
  const operations = operationsOf(use, cwd, folders.home, folders.memory.at(-1) ?? '').flatMap(
    ({ path, operation }): PendingOperation | [] => {
      const target = targetOf(path, folders);
      return target ? { ...target, operation } : [];
    },
  );
  return {
    locations: folders,
    operations,
    transcriptsWith: async (writes) =>
      transcript === undefined
        ? { transcripts: await ofConsolidation(writes, folders), hasHistory: true }
        : { transcripts: await ofSession(transcript, writes, folders), hasHistory: false },
  };
}

/** Unlike a path in a transcript, this one is on this machine, so it must really be inside the store. */
function targetOf(path: string, { stores }: Folders): Pick<PendingOperation, 'store' | 'file'> | undefined {
  return stores
    .map((store) => ({ store, file: relative(realPath(store.path), realPath(path)).replaceAll(sep, '/') }))
    .filter(
      ({ store, file }) =>
        !file.startsWith('../') &&
        !isAbsolute(file) &&
        matchesAny(store.globs ?? memoryPatternsOf(LAYOUT), file),
    )
    .map(({ store, file }) => ({ store: store.path, file }))[0];
}

async function threadsAt(paths: readonly string[], folders: Folders): Promise<Threads> {
  return new Threads(await catalogOf(paths, folders, { cache: NO_CACHE, jobs: new JobRunner() }), folders);
}

/** Reads only the call's own thread. A fork, or a subagent, then lacks its start and is not accused. */
async function ofSession(
  path: string,
  writes: readonly PendingWrite[],
  folders: Folders,
): Promise<Transcripts> {
  const isOnDisk = existsSync(path);
  const threads = await threadsAt(isOnDisk ? [path] : [], folders);
  let end = { line: 1, offset: 0 };
  for (const { next } of isOnDisk ? linesOf(path) : []) end = next;
  const at = { ...startOf({ path, session: path }), ...end, time: Date.now() };
  const transcripts = threads.transcripts([
    ...threads.calls(),
    ...writes.map((write) => ({ ...write, at, amendedAt: undefined })),
  ]);
  return {
    ...transcripts,
    withContext: (session): CodexSession => ({
      ...(transcripts.withContext(session) as CodexSession),
      pending: at,
    }),
  };
}

/** The job has no transcript. Each new statement is searched for in the threads that it, or a copy, cites. */
async function ofConsolidation(writes: readonly PendingWrite[], folders: Folders): Promise<Transcripts> {
  const path = writes[0]?.store ?? '';
  const texts = new Map(documentsIn(path).map(({ file, text }) => [file, text]));
  const added = new Set<string>();
  for (const { file, before = '', operation } of writes.filter(({ store }) => store === path)) {
    const after = textAfter(operation, before) ?? '';
    texts.set(file, after);
    for (const { line } of statementsOnlyIn(after, before)) added.add(`${file}:${line}`);
  }
  const store = { path, documents: [...texts].map(([file, text]) => ({ file, text })) };
  const isWanted = (note: readonly FileLine[]): boolean =>
    note.some(({ file, line }) => added.has(`${file}:${line}`));
  const notes = copiesIn(store).groups.filter(isWanted);
  const cited = new Set(
    notes.flat().flatMap(({ threads, nearby }) => [...threads, ...nearby].map(({ id }) => id)),
  );
  const threads = await threadsAt(
    rolloutsIn(folders.configDir).filter((one) => cited.has(threadIdOf(one) ?? '')),
    folders,
  );
  const calls = threads.calls();
  return threads.transcripts([...calls, ...backgroundWrites(store, { threads, calls, isWanted })]);
}
