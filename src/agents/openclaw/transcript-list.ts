// Lists an agent's transcripts: the sessions in its database, and the files that older releases wrote.
import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import fastGlob from 'fast-glob';
import { msg } from '../../language/translatable';
import { NO_CACHE, type Cache } from '../../transcripts/cache';
import { storageOf, transcriptIn } from '../../transcripts/database-transcripts';
import { textAt } from '../../transcripts/disk';
import { unreadable, type Gap } from '../../transcripts/event';
import { object, parseObject, string, type Json } from '../../transcripts/json';
import { databaseStampAt, loadSqlite } from '../../transcripts/sqlite';
import { stampAt, stampOf } from '../../transcripts/stamp';
import type { OpenClawAgent } from './locate';

/** What OpenClaw records about a session outside its transcript. Plain data. */
export interface ListedTranscript {
  readonly transcript: string;
  readonly sessionId: string;
  /** Changes whenever the transcript does. */
  readonly stamp: string;
  /** A transcript with another identity has been rewritten, and has not just grown. */
  readonly identity: string;
  /** An estimate, for a database. */
  readonly size: number;
  /** The conversation that it belongs to, as in `agent:main:telegram:group:7`. Empty if that is not recorded. */
  readonly key: string;
  readonly isGroup: boolean;
  /** The key of the conversation that started it as a subagent. */
  readonly spawnedBy: string | undefined;
  /** The id of the session whose conversation it carries on. */
  readonly continues: string | undefined;
}

export const UNKNOWN_VERSION = msg('written by a version of {0} that is not known', 'OpenClaw');

const DATABASE = 'openclaw-agent.sqlite';
/** Sessions that were reset or deleted keep their file under a longer name. */
const FILE_NAME = /^([^.]+)\.jsonl(?:\.(?:reset|deleted)\.[\w.-]+)?$/;
const OWN_TRANSCRIPT =
  /[/\\]agents[/\\][^/\\]+[/\\](?:sessions[/\\][^/\\]+\.jsonl[^/\\]*|agent[/\\]openclaw-agent\.sqlite#[^/\\]+)$/;
const TYPICAL_ROW_BYTES = 2000;
const KIND = 'openclaw-sessions-index';

export function isTranscript(transcript: string): boolean {
  return OWN_TRANSCRIPT.test(transcript);
}

export function sessionIdOf(transcript: string): string {
  return (
    storageOf(transcript).sessionId ?? basename(transcript.replaceAll('\\', '/')).replace(/\.jsonl.*/, '')
  );
}

export function transcriptFoldersOf({
  folder,
}: Pick<OpenClawAgent, 'folder'>): [database: string, files: string] {
  return [join(folder, 'agent'), join(folder, 'sessions')];
}

export async function listTranscripts(
  agent: Pick<OpenClawAgent, 'folder'>,
  cache: Cache,
): Promise<{ listed: ListedTranscript[]; gaps: Gap[] }> {
  const [databaseFolder, filesFolder] = transcriptFoldersOf(agent);
  const path = join(databaseFolder, DATABASE);
  const gaps: Gap[] = [];
  const rows = await inDatabase(path, cache).catch((error: unknown) => {
    gaps.push(unreadable(path, error));
    return [];
  });
  if (!rows) gaps.push({ path, reason: UNKNOWN_VERSION });
  // An upgrade moves sessions into the database, and may leave their files behind.
  const moved = new Set(rows?.map(({ sessionId }) => sessionId));
  const files = inFolder(filesFolder, gaps).filter(
    ({ sessionId, transcript }) => !moved.has(sessionId) || transcript.includes('.jsonl.reset.'),
  );
  return { listed: [...files, ...(rows ?? [])], gaps };
}

/** What is recorded about one transcript. */
export async function listedAt(transcript: string): Promise<ListedTranscript | undefined> {
  const { listed } = await listTranscripts(
    { folder: dirname(dirname(storageOf(transcript).file)) },
    NO_CACHE,
  );
  return listed.find((one) => one.transcript === transcript);
}

/** Undefined if its tables are not the known ones. SQLite is not loaded while the database stays the same. */
async function inDatabase(path: string, cache: Cache): Promise<ListedTranscript[] | undefined> {
  if (stampAt(path) === '') return [];
  const stamp = databaseStampAt(path);
  const known = cache.get(KIND, path) as { stamp: string; listed: ListedTranscript[] } | undefined;
  if (known?.stamp === stamp) return known.listed;

  const query = await loadSqlite();
  const tables = query(path, "SELECT name FROM sqlite_master WHERE type = 'table'").map(({ name }) => name);
  const sessions = ['session_windows', 'sessions'].find((name) => tables.includes(name));
  // Before it held transcripts, the database held only credentials and the search index.
  if (!sessions || !tables.includes('transcript_events'))
    return tables.some((name) => /session|transcript/.test(String(name))) ? undefined : [];
  const generation = tables.includes('transcript_rewrite_watermarks')
    ? '(SELECT generation FROM transcript_rewrite_watermarks WHERE session_id = own.session_id)'
    : 'NULL';
  const listed = query(
    path,
    `SELECT *, ${generation} AS generation,
       (SELECT max(seq) + 1 FROM transcript_events WHERE session_id = own.session_id) AS length
     FROM ${sessions} AS own WHERE length`,
  ).map((row): ListedTranscript => {
    const sessionId = String(row.session_id);
    const key = string(row.session_key) ?? '';
    const isFreshStart = row.reason === 'reset' || row.reason === 'rollover';
    return {
      transcript: transcriptIn(path, sessionId),
      sessionId,
      stamp: [row.generation, row.length].join(),
      identity: string(row.generation) ?? '',
      size: Number(row.length) * TYPICAL_ROW_BYTES,
      key,
      isGroup: isGroup(key, row.chat_type),
      spawnedBy: string(row.spawned_by),
      continues: isFreshStart || !row.reason ? undefined : string(row.previous_session_id),
    };
  });
  cache.put(KIND, path, { value: { stamp, listed }, sources: [path], containsText: false });
  return listed;
}

function inFolder(cwd: string, gaps: Gap[]): ListedTranscript[] {
  // The latest session of each conversation, by its key. Without this file, only a message's text tells its sender.
  const registry = parseObject(textAt(join(cwd, 'sessions.json'))) ?? {};
  const entries = new Map(
    Object.entries(registry).map(([key, entry]) => [object(entry).sessionId, { key, ...object(entry) }]),
  );
  const names = fastGlob.sync('*.jsonl*', { cwd, onlyFiles: false, suppressErrors: true });
  return names.sort().flatMap((name) => {
    const sessionId = FILE_NAME.exec(name)?.[1]?.replace(/-topic-.*/, '');
    if (sessionId === undefined) return [];
    const transcript = join(cwd, name);
    try {
      const stats = statSync(transcript);
      if (!stats.isFile()) throw new Error('not a regular file');
      const entry: Json = entries.get(sessionId) ?? {};
      const key = string(entry.key) ?? '';
      return {
        transcript,
        sessionId,
        stamp: stampOf(stats),
        identity: String(stats.ino),
        size: stats.size,
        key,
        isGroup: isGroup(key, entry.chatType),
        spawnedBy: string(entry.spawnedBy),
        continues: undefined,
      };
    } catch (error) {
      gaps.push(unreadable(transcript, error));
      return [];
    }
  });
}

function isGroup(key: string, chatType: unknown): boolean {
  return chatType === 'group' || chatType === 'channel' || /:(?:group|channel):/.test(key);
}
