// Indexes transcripts that are read whole whenever they change, and caches the indexes in groups.
import { groupBy } from '../language/groups';
import type { Job } from '../transcripts/jobs';
import type { ReadOptions } from './agent';

export interface FileOnDisk {
  readonly path: string;
  readonly stamp: string;
  readonly size: number;
  readonly modified: number;
}

export interface Indexing<File, Task, Index> {
  readonly kind: `${string}-index`;
  readonly job: Job<Task, Index>;
  readonly taskOf: (file: File) => Task;
  /** The files with one key share a cache item. */
  readonly keyOf: (file: File) => string;
  /** The read failed, and the next one may succeed. */
  readonly needsRetry: (index: Index) => boolean;
}

/** The files with their indexes, in the same order. */
export async function withIndexes<
  File extends FileOnDisk,
  Task,
  Index extends { readonly writes: readonly unknown[] },
>(
  files: readonly File[],
  { kind, job, taskOf, keyOf, needsRetry }: Indexing<File, Task, Index>,
  { cache, jobs }: Pick<ReadOptions, 'cache' | 'jobs'>,
): Promise<(File & { readonly index: Index })[]> {
  type Indexed = File & { readonly index: Index };
  const groups = groupBy(files, keyOf);
  const cached = [...groups.keys()].flatMap((key) => (cache.get(kind, key) as Indexed[] | undefined) ?? []);
  const byPath = new Map(cached.map((file) => [file.path, file]));
  const indexedOf = (some: readonly File[]): Indexed[] => some.flatMap(({ path }) => byPath.get(path) ?? []);
  const unread = files.filter(({ path, stamp }) => {
    const known = byPath.get(path);
    return known?.stamp !== stamp || needsRetry(known.index);
  });
  cache.keepOnly(kind, [...groups.keys()]);

  const total = unread.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  try {
    await jobs.forEach(job, unread, total, async (file, run) => {
      byPath.set(file.path, { ...file, index: await run(taskOf(file)) });
      jobs.onProgress((done += file.size), total, 'reading');
    });
  } finally {
    // What was read before a cancellation is saved too.
    for (const key of new Set(unread.map(keyOf))) {
      const value = indexedOf(groups.get(key) ?? []);
      const containsText = value.some(({ index }) => index.writes.length > 0);
      cache.put(kind, key, { value, sources: value.map(({ path }) => path), containsText });
    }
  }
  return indexedOf(files);
}
