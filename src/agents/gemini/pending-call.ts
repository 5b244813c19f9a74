// Lets the guard audit a call that has not run yet: one of a session, or the patch that auto memory is about to propose.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { NO_CACHE } from '../../transcripts/cache';
import { realPath, textAt } from '../../transcripts/disk';
import { JobRunner } from '../../transcripts/jobs';
import { object, string } from '../../transcripts/json';
import { linesFrom, START } from '../../transcripts/lines';
import { textAfter } from '../../transcripts/replay';
import type { Session } from '../../transcripts/sessions';
import type { LocateOptions } from '../agent';
import type { PendingCall, PendingOperation, PendingWrite } from '../capabilities';
import { MAX_HISTORY_BYTES, pendingEventAt } from '../pending-call';
import { changesOf, type FileChange } from './calls';
import { chatsIn, indexed } from './catalog';
import { eventsIn } from './events';
import { withProposals } from './indexer';
import { locate, memoryOf, type Folders, type Project } from './locate';
import { isExtraction, isInboxPatch, sessionOf } from './paths';
import { startOf } from './positions';
import { promptFileOf } from './prompt-history';
import { recordsIn, timeOf } from './records';
import { sessionsReadBy, targetOf, transcriptsOf, type GeminiSession } from './sessions';

export interface GeminiCall extends PendingCall {
  /** Whether the user is there to answer. Otherwise the client would wait for ever. */
  canAsk(): boolean;
}

type PendingTranscripts = ReturnType<PendingCall['transcriptsWith']>;
/** The longest time from the log's copy of a prompt to the chat's. The files that it names are read in between. */
const LOG_LEAD_MS = 10_000;

export function pendingCall(input: string, options: Omit<LocateOptions, 'workspaces'>): GeminiCall {
  const call = object(JSON.parse(input));
  const cwd = resolve(string(call.cwd) ?? '.');
  const transcript = resolve(string(call.transcript_path) ?? '');
  // The client runs no hook in a workspace that the user has not trusted.
  const folders = locate({ ...options, workspaces: [{ path: cwd, trusted: true }] });
  const project = folders.own.find(({ folder }) => folder === dirname(dirname(transcript))) ?? folders.own[0];
  if (!project) throw new Error(`${cwd} is not a project.`);
  const name = string(call.tool_name) ?? '';
  const changes = changesOf(
    { name, args: object(call.tool_input) },
    {},
    { cwd, home: folders.home, memory: memoryOf(project) },
  )
    .map(asWholePatch)
    .flatMap(withProposals);
  const operations = changes.flatMap(({ path, operation }): PendingOperation | [] => {
    const target = targetOf(path, project, folders);
    // Unlike a path in a transcript, this one is on this machine, so it must really be the store's file.
    const isThere =
      target && (name === 'save_memory' || realPath(join(target.store, target.file)) === realPath(path));
    return isThere ? { ...target, operation } : [];
  });
  const isProposal = changes.some(({ isProposed }) => isProposed);
  return {
    locations: { ...folders, looked: folders.own.map(memoryOf) },
    operations,
    transcriptsWith: (writes) =>
      transcriptsWith(writes, isProposal ? undefined : transcript, project, folders),
    canAsk: () => !isProposal && isTypedInto(transcript, call.session_id, project),
  };
}

function asWholePatch(change: FileChange): FileChange {
  const text = isInboxPatch(change.path) ? textAfter(change.operation, textAt(change.path)) : undefined;
  return text === undefined ? change : { ...change, operation: { kind: 'write', text } };
}

/** Without a `transcript`, the call is that of the latest run of auto memory, which the hook's input does not name. */
async function transcriptsWith(
  writes: readonly PendingWrite[],
  transcript: string | undefined,
  project: Project,
  folders: Folders,
): PendingTranscripts {
  const how = { cache: NO_CACHE, jobs: new JobRunner() };
  const all = chatsIn([project]);
  const runs = transcript === undefined ? all.filter(({ path }) => isExtraction(path)) : [];
  const [run] = await indexed(runs.sort((a, b) => b.modified - a.modified).slice(0, 1), folders, how);
  const path = transcript ?? run?.path ?? '';
  const session = sessionOf(path) ?? path;
  const sessionsRead = run && sessionsReadBy(run, Date.now());
  const hasHistory = all.reduce((sum, { size }) => sum + size, 0) <= MAX_HISTORY_BYTES;
  const needed = all.filter((chat) => hasHistory || (sessionsRead ?? [session]).includes(chat.session));
  const onDisk = transcriptsOf(await indexed(needed, folders, how), folders);

  let end = START;
  for (const { line, next } of existsSync(path) ? linesFrom(path) : [])
    end = { offset: next.offset, line: line + 1 };
  const at = { ...startOf({ path, session }), ...end, time: Date.now() };
  const pending = [pendingEventAt(at)];
  const withContext = (one: Session): GeminiSession => ({
    ...(onDisk.withContext(one) as GeminiSession),
    ...(one.id === session && { pending }),
  });
  const added = writes.map((write) => ({ ...write, at, amendedAt: undefined, sessionsRead }));
  return { transcripts: { ...onDisk, writes: [...onDisk.writes, ...added], withContext }, hasHistory };
}

/** Only the interactive client logs prompts. Versions with indented chats may not know how to ask. */
function isTypedInto(path: string, id: unknown, project: Project): boolean {
  if (!path.endsWith('.jsonl') || !existsSync(promptFileOf(project))) return false;
  let [logged, sent] = [0, Infinity];
  for (const { value } of recordsIn(promptFileOf(project)))
    if (value && value.sessionId === id) logged = timeOf(value);
  for (const event of eventsIn({ path, session: path }))
    if (event.kind === 'message' && event.author === 'user' && event.about === undefined && !event.refuses)
      sent = event.at.time;
  return sent - logged < LOG_LEAD_MS;
}
