import { basename, isAbsolute } from 'node:path';
import fastGlob from 'fast-glob';
import { msg } from '../../language/translatable';
import type { StoreLocation } from '../agent';

const AGENTS_FILES = ['AGENTS.md', '.claude/AGENTS.md'];
const IN_PROJECT = [
  'CLAUDE.md',
  'CLAUDE.local.md',
  '.claude/CLAUDE.md',
  '.claude/rules/**/*.md',
  ...AGENTS_FILES,
];
const IN_CONFIG = ['CLAUDE.md', 'rules/**/*.md'];
/** These files identify an OpenClaw workspace. Its other file names are ordinary documents in other projects. */
const OPENCLAW_MARKS = ['SOUL.md', 'IDENTITY.md', 'HEARTBEAT.md'];
const OPENCLAW_OTHERS = ['USER.md', 'TOOLS.md'];
const OPENCLAW_MEMORY = ['MEMORY.md', 'memory/*.md'];

/** The folders with instruction files, such as CLAUDE.md. `extra` are the user's own file patterns. */
export function instructionStores(
  folders: readonly string[],
  configDir: string,
  extra: readonly string[],
): StoreLocation[] {
  if (folders.length === 0) return [];
  const inProjects = folders.map((path) => {
    const openClawFiles = [...OPENCLAW_OTHERS, ...OPENCLAW_MEMORY];
    const isMarked = isOpenClaw(path);
    const globs = [
      ...IN_PROJECT,
      ...OPENCLAW_MARKS,
      ...(isMarked ? openClawFiles : []),
      ...extra.filter(staysInside).map((glob) => glob.replace(/^\.\//, '')),
    ];
    const futureGlobs = isMarked ? [] : openClawFiles.filter((glob) => !hasAny([glob], path));
    return {
      path,
      label: msg('{0} (instructions)', basename(path)),
      tail: 1,
      inWorkspace: true,
      globs,
      futureGlobs,
    };
  });
  return [
    ...inProjects,
    { path: configDir, label: msg('all projects (instructions)'), tail: 2, globs: IN_CONFIG },
  ];
}

/** The instruction files in a folder that a host app puts into the system prompt. */
export function hostInstructionNames(folder: string): string[] {
  return [...AGENTS_FILES, ...(isOpenClaw(folder) ? [...OPENCLAW_MARKS, ...OPENCLAW_OTHERS] : [])];
}

function isOpenClaw(folder: string): boolean {
  return hasAny(OPENCLAW_MARKS, folder);
}

function hasAny(globs: string[], cwd: string): boolean {
  return fastGlob.sync(globs, { cwd, caseSensitiveMatch: false, suppressErrors: true }).length > 0;
}

function staysInside(glob: string): boolean {
  return glob.trim() !== '' && !isAbsolute(glob) && !/^[~!]|\.\./.test(glob);
}
