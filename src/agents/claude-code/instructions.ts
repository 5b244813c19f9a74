import { dirname, isAbsolute, join, resolve } from 'node:path';
import fastGlob from 'fast-glob';
import { textAt } from '../../transcript/disk';
import { expandHome, type Locations } from './locate';

export interface InstructionFile {
  readonly path: string;
  readonly text: string;
}

const IMPORT = /(?:^|\s)@(\S{1,300}\.md)\b/g;

/** The instruction files, as they are today, that the client would load in a session started in `cwd`. */
export function instructionsFor(
  cwd: string,
  { configDir, projectFolders, home }: Locations,
): InstructionFile[] {
  const folders = new Set<string>();
  for (const start of isAbsolute(cwd) ? [...projectFolders, cwd] : projectFolders) {
    for (let at = start; !folders.has(at); at = dirname(at)) folders.add(at);
  }
  const paths = new Set([
    ...[...folders].flatMap((folder) => [join(folder, 'CLAUDE.md'), join(folder, 'CLAUDE.local.md')]),
    ...[configDir, ...projectFolders.map((folder) => join(folder, '.claude'))].flatMap((folder) =>
      fastGlob.sync(['CLAUDE.md', 'rules/**/*.md'], {
        cwd: folder,
        absolute: true,
        suppressErrors: true,
        deep: 8,
      }),
    ),
  ]);
  const files: InstructionFile[] = [];
  for (const path of paths) {
    const text = textAt(path);
    if (text === undefined) continue;
    files.push({ path, text });
    for (const [, name = ''] of text.matchAll(IMPORT))
      paths.add(resolve(dirname(path), expandHome(name, home)));
  }
  return files;
}
