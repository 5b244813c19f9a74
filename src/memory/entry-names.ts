import { posix } from 'node:path';
import type { ParsedEntry } from './entries';
import type { Resolve } from './links';

/** Finds the topic that a `[[name]]` means: by its frontmatter's name or its file's, however the words are joined. */
export function nameResolverFor(entries: readonly ParsedEntry[]): Resolve {
  const fold = (name: string): string =>
    name
      .normalize('NFC')
      .toLowerCase()
      .replace(/\.md$|[\s_-]/g, '');
  let files: Map<string, string> | undefined;
  return (name) => {
    files ??= new Map(
      entries.flatMap(({ kind, title, file }) =>
        kind === 'topic' ? [title, posix.basename(file)].map((one) => [fold(one), file] as const) : [],
      ),
    );
    return files.get(fold(name));
  };
}
