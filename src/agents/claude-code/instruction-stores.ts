import { basename, isAbsolute } from 'node:path';
import fastGlob from 'fast-glob';
import type { StoreLocation } from './paths';

const IN_PROJECT = [
  'CLAUDE.md',
  'CLAUDE.local.md',
  '.claude/CLAUDE.md',
  '.claude/rules/**/*.md',
  'AGENTS.md',
];
const IN_CONFIG = ['CLAUDE.md', 'rules/**/*.md'];
/** These mark an OpenClaw workspace. Its other names are ordinary documents in any other project. */
const OPENCLAW_MARKS = ['SOUL.md', 'IDENTITY.md', 'HEARTBEAT.md'];
const OPENCLAW_OTHERS = ['USER.md', 'TOOLS.md'];
const OPENCLAW_MEMORY = ['MEMORY.md', 'memory/*.md'];

/** The folders that hold the other files which an agent loads as itself. `extra` are the person's own patterns. */
export function instructionStores(
  folders: readonly string[],
  configDir: string,
  extra: readonly string[],
): StoreLocation[] {
  if (folders.length === 0) return [];
  const inProjects = folders.map((path) => {
    const globs = [
      ...IN_PROJECT,
      ...OPENCLAW_MARKS,
      ...(isOpenClaw(path) ? [...OPENCLAW_OTHERS, ...OPENCLAW_MEMORY] : []),
      ...extra.filter(staysInside).map((glob) => glob.replace(/^\.\//, '')),
    ];
    return { path, label: `${basename(path)} (instructions)`, tail: 1, inWorkspace: true, globs };
  });
  return [
    ...inProjects,
    { path: configDir, label: 'all projects (instructions)', tail: 2, globs: IN_CONFIG },
  ];
}

/** The instructions in a folder that a host puts into the system prompt. */
export function hostInstructionNames(folder: string): string[] {
  return ['AGENTS.md', ...(isOpenClaw(folder) ? [...OPENCLAW_MARKS, ...OPENCLAW_OTHERS] : [])];
}

function isOpenClaw(cwd: string): boolean {
  return fastGlob.sync(OPENCLAW_MARKS, { cwd, caseSensitiveMatch: false, suppressErrors: true }).length > 0;
}

function staysInside(glob: string): boolean {
  return glob.trim() !== '' && !isAbsolute(glob) && !/^[~!]|\.\./.test(glob);
}
