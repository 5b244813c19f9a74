import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fastGlob from 'fast-glob';
import { groupBy } from '../../language/groups';
import { stampOf } from '../../transcripts/stamp';
import type { ReadOptions } from '../agent';
import { indexJob, type IndexTask, type ThreadIndex } from './indexer';
import { threadIdOf } from './paths';

export interface CatalogEntry {
  readonly index: ThreadIndex;
  readonly stamp: string;
  readonly size: number;
  readonly modified: number;
}

export const TRANSCRIPT_FOLDERS = ['sessions', 'archived_sessions'];

const KIND = 'codex-index';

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
export async function catalogOf(
  paths: readonly string[],
  { stores, home }: Omit<IndexTask, 'path'>,
  { cache, jobs }: Pick<ReadOptions, 'cache' | 'jobs'>,
): Promise<CatalogEntry[]> {
  const days = groupBy(paths, dirname);
  const entries = new Map<string, CatalogEntry>();
  const unread: (Omit<CatalogEntry, 'index'> & { path: string })[] = [];
  for (const [day, members] of days) {
    const cached = (cache.get(KIND, day) as CatalogEntry[] | undefined) ?? [];
    const known = new Map(cached.map((entry) => [entry.index.path, entry]));
    for (const path of members) {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) continue;
      const [old, stamp] = [known.get(path), stampOf(stats)];
      // A read error may be temporary, so such a file is read again.
      if (old?.stamp === stamp && !old.index.failure) entries.set(path, old);
      else unread.push({ path, stamp, size: stats.size, modified: stats.mtimeMs });
    }
  }
  cache.keepOnly(KIND, [...days.keys()]);
  const entriesOf = (members: readonly string[]): CatalogEntry[] =>
    members.flatMap((path) => entries.get(path) ?? []);
  const total = unread.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  try {
    await jobs.forEach(indexJob, unread, total, async ({ path, ...file }, run) => {
      entries.set(path, { ...file, index: await run({ path, stores, home }) });
      jobs.onProgress((done += file.size), total, 'reading');
    });
  } finally {
    // What was read before a cancellation is saved too.
    for (const day of new Set(unread.map(({ path }) => dirname(path)))) {
      const value = entriesOf(days.get(day) ?? []);
      const containsText = value.some(({ index }) => index.writes.length > 0);
      cache.put(KIND, day, { value, sources: value.map(({ index }) => index.path), containsText });
    }
  }
  return entriesOf(paths);
}
