// Lists the chats, and keeps the index of each. Those of one project share a cache item.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { groupBy } from '../../language/groups';
import { stampOf } from '../../transcripts/stamp';
import type { ReadOptions } from '../agent';
import { indexJob, type ChatIndex, type IndexTask } from './indexer';
import type { Folders, Project } from './locate';
import { sessionOf } from './paths';

export interface ChatOnDisk {
  readonly path: string;
  readonly session: string;
  readonly project: Project;
  readonly stamp: string;
  readonly size: number;
  readonly modified: number;
}

export interface Chat extends ChatOnDisk {
  readonly index: ChatIndex;
}

const KIND = 'gemini-index';

/**
 * The client has copied chats on two occasions, and left the old files: into a project's new folder, and into the
 * format with one record a line. Only the newest copy counts.
 */
export function chatsIn(projects: readonly Project[]): ChatOnDisk[] {
  const chats = new Map<string, ChatOnDisk>();
  for (const project of projects.toSorted(
    (a, b) => Number(a.root !== undefined) - Number(b.root !== undefined),
  )) {
    const cwd = join(project.folder, 'chats');
    for (const name of fastGlob.sync(['*.json{,l}', '*/*.json{,l}'], { cwd, suppressErrors: true }).sort()) {
      const path = join(cwd, name);
      const [session, stats] = [sessionOf(path), statSync(path, { throwIfNoEntry: false })];
      if (session === undefined || !stats?.size) continue;
      const stem = name.replace(/l$/, '');
      chats.delete(stem);
      const key = project.root === undefined ? stem : `${project.folder} ${stem}`;
      chats.set(key, {
        path,
        session,
        project,
        stamp: stampOf(stats),
        size: stats.size,
        modified: stats.mtimeMs,
      });
    }
  }
  return [...chats.values()];
}

/** The chats with their indexes, oldest first. */
export async function indexed(
  files: readonly ChatOnDisk[],
  folders: Folders,
  { cache, jobs }: Pick<ReadOptions, 'cache' | 'jobs'>,
): Promise<Chat[]> {
  const storePaths = storePathsOf(folders);
  const taskOf = ({ path, session, project }: ChatOnDisk): IndexTask => ({
    path,
    session,
    cwd: project.root ?? '/',
    home: folders.home,
    storePaths,
  });
  const keyOf = ({ project }: ChatOnDisk): string => [project.folder, project.root, storePaths].join('\n');
  const groups = groupBy(files, keyOf);
  const cached = [...groups.keys()].flatMap((key) => (cache.get(KIND, key) as Chat[] | undefined) ?? []);
  const chats = new Map(cached.map((chat) => [chat.path, chat]));
  const unread = files.filter(
    ({ path, stamp }) => chats.get(path)?.stamp !== stamp || chats.get(path)?.index.failure?.isTemporary,
  );
  const chatsOf = (some: readonly ChatOnDisk[]): Chat[] => some.flatMap(({ path }) => chats.get(path) ?? []);
  cache.keepOnly(KIND, [...groups.keys()]);
  const total = unread.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  try {
    await jobs.forEach(indexJob, unread, total, async (file, run) => {
      chats.set(file.path, { ...file, index: await run(taskOf(file)) });
      jobs.onProgress((done += file.size), total, 'reading');
    });
  } finally {
    // What was read before a cancellation is saved too.
    for (const key of new Set(unread.map(keyOf))) {
      const value = chatsOf(groups.get(key) ?? []);
      const containsText = value.some(({ index }) => index.writes.length > 0);
      cache.put(KIND, key, { value, sources: value.map(({ path }) => path), containsText });
    }
  }
  return chatsOf(files).sort((a, b) => a.index.start - b.index.start);
}

/** Memory, context files, and the folders that a linked store really lies in. */
function storePathsOf({ contextFiles, stores }: Folders): string {
  const linked = stores.flatMap(({ realPath, globs }) =>
    realPath && !globs ? realPath.split(/[/\\]/).slice(-2).join('/') : [],
  );
  const literal = (names: readonly string[]): string =>
    names.map((name) => name.replace(/[^\w/]/g, '\\$&')).join('|');
  return String.raw`/(?:${literal(contextFiles)})$|/(?:${['tmp/[^/]+/memory', ...linked.map((one) => literal([one]))].join('|')})/.+\.md$`;
}
