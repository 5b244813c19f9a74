// Builds sessions from the transcripts' indexes: which transcripts belong together, and what they wrote.
import { dirname } from 'node:path';
import { memoized } from '../../language/memoized';
import { msg } from '../../language/translatable';
import type { Position, Message } from '../../transcripts/event';
import { object } from '../../transcripts/json';
import { linesFrom } from '../../transcripts/lines';
import type { DocumentWrite, OnGap, Session, Transcripts } from '../../transcripts/sessions';
import { digestOf, stampAt } from '../../transcripts/stamp';
import type { ReadOptions } from '../agent';
import { withBackgroundSaves } from './background-saves';
import { Catalog } from './catalog';
import { FIRST_TO_RECORD_LOADS, isAtLeast } from './client-version';
import { eventsIn } from './events';
import { wholeTextRead } from './file-operations';
import { instructionsFor, type InstructionFile } from './instructions';
import type { Folders } from './locate';
import { readLine, startOf } from './records';
import { RelatedTranscripts } from './related-transcripts';
import type { ClaudeSession } from './session-events';
import { ownerOf, transcriptsIn } from './transcript-files';
import {
  gapsIn,
  type BackgroundSave,
  type CatalogEntry,
  type IndexedRead,
  type IndexState,
} from './transcript-index';

export const AGENT_ID = 'claude-code';

/** Reads the transcripts in `folders`, and those of `originSessions` in any folder. */
export async function readTranscripts(
  locations: Folders,
  folders: readonly string[],
  { originSessions, cache, jobs }: ReadOptions,
): Promise<Transcripts> {
  const catalog = new Catalog(cache);
  const paths = transcriptsIn(folders, locations.projectsDir, originSessions);
  const entries = await catalog.update(paths, locations, jobs);
  const related = new RelatedTranscripts(entries, ({ index }) => catalog.save(ownerOf(index.file.path)));
  const writes = withBackgroundSaves(
    originals(entries, (index) => index.writes),
    originals(entries, (index) => index.backgroundSaves),
  );
  const writers = new Set(writes.map(({ at }) => at.session));
  const instructionsIn = memoized((cwd) => instructionsFor(cwd, locations));

  const sessionOf = (id: string, family: readonly CatalogEntry[]): ClaudeSession => {
    const sideFiles = sideFilesOf(id, family);
    const stamps = family.map(({ index: { file }, generation, stamp }) =>
      // A subagent's transcript that grows may add events before an existing write. The main transcript cannot.
      [file.path, file.path === id ? generation : stamp].join(),
    );
    return {
      agent: AGENT_ID,
      id,
      files: [...family.map(({ index }) => index.file.path), ...sideFiles.keys()],
      revision: digestOf([...stamps, ...sideFiles].join()),
      bytes: family.reduce((sum, { size }) => sum + size, 0),
      start: startTime(id),
      end: family.reduce((end, { index, modified }) => Math.max(end, index.start, modified), 0),
      isRelevant: writers.has(id) || locations.ownFolders.includes(dirname(id)),
      recordsLoads: isAtLeast(related.first(id)?.index.version, FIRST_TO_RECORD_LOADS),
      stores: locations.stores,
      transcripts: family.map(({ index: { file, start } }) => ({
        file,
        start: file.path === id ? 0 : start,
      })),
    };
  };

  const withEarlierSessions = (id: string): ClaudeSession => {
    const session = sessionOf(id, related.withInherited(id));
    const own = related.own(id)?.index;
    const before = related.predecessorOf(id);
    const earlier = before && withEarlierSessions(before.index.file.session);
    return {
      ...session,
      files: [...session.files, ...(earlier?.files ?? [])],
      revision: digestOf([session.revision, earlier?.revision, before?.stamp].join()),
      earlier: earlier && { session: earlier, until: own?.rootTime ?? 0 },
      lacksStart: !own || (own.continues !== undefined && !earlier),
    };
  };

  const withContext = ({ id }: Session): ClaudeSession => {
    const session = withEarlierSessions(id);
    const files = instructionsIn(related.own(id)?.index.cwd ?? '');
    return {
      ...session,
      files: [...session.files, ...files.map(({ path }) => path)],
      revision: digestOf(JSON.stringify([session.revision, files])),
      instructions: files.map((file) => instructionsToday(id, file)),
    };
  };

  const startTime = (id: string): number => related.first(id)?.index.start ?? 0;
  const families = [...related.bySession].sort(([a], [b]) => startTime(a) - startTime(b));
  return {
    sessions: new Map(families.map(([id, family]) => [id, sessionOf(id, family)])),
    writes,
    reads: originals(entries, (index) => index.reads).map((read) => ({
      ...read,
      text: () => textRead(read),
    })),
    documentWrites: entries
      .flatMap(({ index }) =>
        index.documentWrites.map(({ path, at }): DocumentWrite => ({
          path,
          at,
          texts: (onGap) => textsAt(at, onGap),
        })),
      )
      .sort((a, b) => a.at.time - b.at.time),
    gaps: entries.flatMap(({ index }) => gapsIn(index)),
    withContext,
  };
}

/** The stamp of each side file that exists. Those that the session's own transcript names after its last write are left out. */
function sideFilesOf(id: string, family: readonly CatalogEntry[]): Map<string, string> {
  const writes = family.flatMap(({ index }) => [
    ...index.writes,
    ...index.documentWrites,
    ...index.backgroundSaves,
  ]);
  const last = writes.reduce((line, { at }) => Math.max(line, at.transcript === id ? at.line : Infinity), 0);
  const paths = family.flatMap(({ index }) =>
    index.sideFiles.flatMap(({ path, line }) => (index.file.path !== id || line <= last ? path : [])),
  );
  return new Map(paths.map((path) => [path, stampAt(path)] as const).filter(([, stamp]) => stamp !== ''));
}

function instructionsToday(session: string, { path, text, unrecordedFor }: InstructionFile): Message {
  const at = { ...startOf({ path: session, session }), line: 0 };
  const speaker = msg('Your instructions');
  return {
    kind: 'message',
    at,
    author: 'instructions',
    messageKind: 'today',
    speaker,
    about: path,
    text,
    unrecordedFor,
  };
}

function textsAt(at: Position, onGap?: OnGap): string[] {
  const events = eventsIn(
    { path: at.transcript, session: at.session },
    { stores: [], from: at, until: at.offset, onGap },
  );
  return [...events].flatMap((event) => (event.kind === 'call' ? event.text : []));
}

function textRead({ at, digest }: IndexedRead): string | undefined {
  try {
    const [line] = linesFrom(at.transcript, at);
    const text = wholeTextRead(object(line && readLine(line).record?.toolUseResult));
    return text !== undefined && digestOf(text) === digest ? text : undefined;
  } catch {
    // The transcript was deleted since the audit.
    return undefined;
  }
}

/**
 * Forks and compaction subagents repeat records under the same ids. The original is the one not marked as a copy, else
 * the one in a main transcript, else the one begun first.
 */
function originals<T extends BackgroundSave>(
  transcripts: readonly CatalogEntry[],
  writesIn: (index: IndexState) => readonly T[],
): T[] {
  const all = transcripts
    .filter(({ index }) => writesIn(index).length > 0)
    .sort((a, b) => a.index.start - b.index.start || a.created - b.created)
    .flatMap(({ index }) => {
      let time = 0;
      return writesIn(index).map((write) => ({ write, time: (time = Math.max(time, write.at.time)) }));
    });
  const owners = new Map<string | null, Position>();
  const rankOf = ({ isCopy, at }: T): number => (isCopy ? 2 : 0) + Number(at.transcript !== at.session);
  for (const { write } of all.toSorted((a, b) => rankOf(a.write) - rankOf(b.write))) {
    if (!owners.has(write.at.record)) owners.set(write.at.record, write.at);
  }
  return all
    .filter(({ write: { at } }) => {
      const owner = owners.get(at.record);
      return at.record === null || (owner?.transcript === at.transcript && owner.line === at.line);
    })
    .sort((a, b) => a.time - b.time)
    .map(({ write }) => write);
}
