import { join } from 'node:path';
import fastGlob from 'fast-glob';
import type { MemoryDocument } from '../../memory/document';
import { memoryPatternsOf } from '../../memory/layout';
import { MAX_STORE_FILES } from '../../memory/limits';
import { textAt } from '../../transcripts/disk';
import { LAYOUT } from './layout';

/** A store's files as they are on disk. Text that is still being typed must not pass for a background job's. */
export function documentsIn(store: string): MemoryDocument[] {
  return fastGlob
    .sync(memoryPatternsOf(LAYOUT), {
      cwd: store,
      followSymbolicLinks: false,
      caseSensitiveMatch: false,
      suppressErrors: true,
    })
    .sort()
    .slice(0, MAX_STORE_FILES)
    .map((file) => ({ file, text: textAt(join(store, file)) ?? '' }));
}
