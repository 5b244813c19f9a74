// Lists the chats, and keeps the index of each. Those of one project share a cache item.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { escapeRegExp } from '../../language/regexp';
import { stampOf } from '../../transcripts/stamp';
import type { ReadOptions } from '../agent';
import { withIndexes, type FileOnDisk } from '../index-cache';
import { indexJob, type ChatIndex } from './indexer';
import type { Folders, Project } from './locate';
import { sessionOf } from './paths';

export interface ChatOnDisk extends FileOnDisk {
  readonly session: string;
  readonly project: Project;
}

export interface Chat extends ChatOnDisk {
  readonly index: ChatIndex;
}

/**
 * An upgrade of the client may copy a chat, into the project's new folder or into the format with one record a line,
 * and leave the old file. Only the newest copy counts.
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
  options: Pick<ReadOptions, 'cache' | 'jobs'>,
): Promise<Chat[]> {
  const storePaths = storePathsOf(folders);
  const { home } = folders;
  const chats = await withIndexes(
    files,
    {
      kind: 'gemini-index',
      job: indexJob,
      taskOf: ({ path, session, project }) => ({ path, session, cwd: project.root ?? '/', home, storePaths }),
      keyOf: ({ project }) => [project.folder, project.root, storePaths].join('\n'),
      needsRetry: ({ failure }) => failure?.isTemporary === true,
    },
    options,
  );
  return chats.sort((a, b) => a.index.start - b.index.start);
}

/** Memory, context files, and the folders that a linked store really lies in. */
function storePathsOf({ contextFiles, stores }: Folders): string {
  const linked = stores.flatMap(({ realPath, globs }) =>
    realPath && !globs ? realPath.split(/[/\\]/).slice(-2).join('/') : [],
  );
  const files = contextFiles.map(escapeRegExp).join('|');
  const folders = ['tmp/[^/]+/memory', ...linked.map(escapeRegExp)].join('|');
  return String.raw`/(?:${files})$|/(?:${folders})/.+\.md$`;
}
