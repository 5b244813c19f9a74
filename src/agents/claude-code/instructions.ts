import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import fastGlob from 'fast-glob';
import { textAt } from '../../transcripts/disk';
import type { Message } from '../../transcripts/event';
import { hostInstructionNames } from './instruction-stores';
import type { Folders } from './locate';
import { expandHome } from '../../transcripts/recorded-path';

export interface InstructionFile extends Pick<Message, 'unrecordedFor'> {
  readonly path: string;
  readonly text: string;
}

const IMPORT = /(?:^|\s)@(\S{1,300}\.md)\b/g;
const AGENT_NAME = /^name:\s*["']?([^\s"']+)/m;

/** The instruction files, as they are today, that a session started in `cwd` would be given. */
export function instructionsFor(cwd: string, locations: Folders): InstructionFile[] {
  const loaded = loadedByClient(cwd, locations);
  const ofHost = locations.projectFolders
    .flatMap((folder) => hostInstructionNames(folder).map((name) => join(folder, name)))
    .flatMap((path) => {
      const text = textAt(path);
      // A file that CLAUDE.md imports is already in `loaded`.
      return text === undefined || loaded.some((file) => file.path === path)
        ? []
        : { path, text, unrecordedFor: '' };
    });
  return [...loaded, ...ofHost, ...agentDefinitions(locations)];
}

/** A subagent's definition is its system prompt, so it applies only to that subagent's memory. */
function agentDefinitions({ configDir, projectFolders, stores }: Folders): InstructionFile[] {
  const agentStores = stores.filter(({ path }) => basename(dirname(path)).startsWith('agent-memory'));
  if (agentStores.length === 0) return [];
  return [configDir, ...projectFolders.map((folder) => join(folder, '.claude'))]
    .flatMap((cwd) => fastGlob.sync('agents/**/*.md', { cwd, absolute: true, suppressErrors: true, deep: 8 }))
    .flatMap((path) => {
      const text = textAt(path) ?? '';
      const name = AGENT_NAME.exec(text)?.[1] ?? basename(path, '.md');
      return agentStores
        .filter((store) => basename(store.path) === name)
        .map((store) => ({ path, text, unrecordedFor: join(store.path, sep) }));
    });
}

function loadedByClient(cwd: string, { configDir, projectFolders, home }: Folders): InstructionFile[] {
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
