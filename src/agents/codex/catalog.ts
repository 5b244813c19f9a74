import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fastGlob from 'fast-glob';
import { stampOf } from '../../transcripts/stamp';
import type { ReadOptions } from '../agent';
import { withIndexes, type FileOnDisk } from '../index-cache';
import { indexJob, type IndexTask, type ThreadIndex } from './indexer';
import { threadIdOf } from './paths';

export interface CatalogEntry extends FileOnDisk {
  readonly index: ThreadIndex;
}

export const TRANSCRIPT_FOLDERS = ['sessions', 'archived_sessions'];

/** Oldest first. While a rollout is being compressed it exists twice, and the plain one counts. */
export function rolloutsIn(configDir: string): string[] {
  const patterns = TRANSCRIPT_FOLDERS.map((folder) => `${folder}/**/rollout-*.jsonl{,.zst}`);
  const names = new Set(fastGlob.sync(patterns, { cwd: configDir, deep: 5, suppressErrors: true }));
  return [...names]
    .filter((name) => threadIdOf(name) && !(name.endsWith('.zst') && names.has(name.slice(0, -4))))
    .sort()
    .map((name) => join(configDir, name));
}

/** The index of each rollout. Those of one day share a cache item. */
export function catalogOf(
  paths: readonly string[],
  { stores, home }: Omit<IndexTask, 'path'>,
  options: Pick<ReadOptions, 'cache' | 'jobs'>,
): Promise<CatalogEntry[]> {
  const files = paths.flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? { path, stamp: stampOf(stats), size: stats.size, modified: stats.mtimeMs } : [];
  });
  return withIndexes(
    files,
    {
      kind: 'codex-index',
      job: indexJob,
      taskOf: ({ path }) => ({ path, stores, home }),
      keyOf: ({ path }) => dirname(path),
      needsRetry: ({ failure }) => failure !== undefined,
    },
    options,
  );
}
