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
const OPENCLAW_OTHERS = ['USER.md', 'TOOLS.md', 'MEMORY.md', 'memory/*.md'];

/** The folders that hold the other files which an agent loads as itself. `extra` are the person's own patterns. */
export function instructionStores(
  folders: readonly string[],
  configDir: string,
  extra: readonly string[],
): StoreLocation[] {
  if (folders.length === 0) return [];
  const inProjects = folders.map((path) => {
    const marks = fastGlob.sync(OPENCLAW_MARKS, {
      cwd: path,
      caseSensitiveMatch: false,
      suppressErrors: true,
    });
    const globs = [
      ...IN_PROJECT,
      ...OPENCLAW_MARKS,
      ...(marks.length > 0 ? OPENCLAW_OTHERS : []),
      ...extra.filter(staysInside).map((glob) => glob.replace(/^\.\//, '')),
    ];
    return { path, label: `${basename(path)} (instructions)`, tail: 1, inWorkspace: true, globs };
  });
  return [
    ...inProjects,
    { path: configDir, label: 'all projects (instructions)', tail: 2, globs: IN_CONFIG },
  ];
}

export function staysInside(glob: string): boolean {
  return glob.trim() !== '' && !isAbsolute(glob) && !/^[~!]|\.\./.test(glob);
}
