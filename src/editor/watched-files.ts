import { join, relative, sep } from 'node:path';
import micromatch from 'micromatch';
import { matchesAny } from '../transcripts/globs';
import type { Watched } from './watch';
import type { WindowAudit } from './worker/window-state';

/** All that must be watched for a change to memory or to an instruction file. */
export function watchedFor({ report, locations, layouts }: WindowAudit): Watched[] {
  // A store that holds other files too is watched by its patterns.
  const memory = [...report.looked, ...locations.flatMap(({ path, globs }) => (globs ? [] : path))].filter(
    (path) => !layouts[path]?.files,
  );
  const present = report.stores.flatMap(({ path, kind, entries }) =>
    kind === 'instructions' ? entries.map(({ file }) => join(path, file)) : [],
  );
  return [
    ...[...new Set(memory)].map((path) => ({ path, recursive: true })),
    ...locations.flatMap(({ path, globs }) => patternsOf(path, globs ?? layouts[path]?.files)),
    ...present.map((path) => ({ path, recursive: false })),
  ];
}

/** A pattern is watched from its last fixed folder down. A whole workspace never is: it may be huge. */
function patternsOf(root: string, globs: readonly string[] = []): Watched[] {
  return globs.map((glob) => {
    const { base, isGlob, glob: rest } = micromatch.scan(glob);
    if (!isGlob) return { path: join(root, glob), recursive: false };
    const only = (path: string): boolean => matchesAny([glob], relative(root, path).split(sep).join('/'));
    return { path: join(root, base), recursive: base !== '' && /\/|\*\*/.test(rest), only };
  });
}
