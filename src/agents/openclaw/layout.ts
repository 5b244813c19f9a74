import type { Layout } from '../../memory/layout';

/** Loaded into a session's prompt. CLAUDE.md is loaded when OpenClaw runs Claude Code as its model. */
const PERSONA_FILES = ['SOUL', 'USER', 'IDENTITY', 'AGENTS', 'TOOLS', 'HEARTBEAT', 'BOOT', 'CLAUDE'].map(
  (name) => `${name}.md`,
);
export const LOADED_FILES = ['MEMORY.md', 'memory.md', ...PERSONA_FILES];

/** The store is the agent's whole workspace, which also holds its work and its dream diary. */
export const LAYOUT = {
  index: null,
  files: ['MEMORY.md', ...PERSONA_FILES, 'memory/*.md', 'memory/!(dreaming|.*)/**/*.md'],
  quotingFiles: ['memory/dreaming/**/*.md'],
  loaded: LOADED_FILES,
  sectioned: LOADED_FILES,
  bookkeeping: { statement: String.raw`\*\*(?:Session Key|Session ID|Source)\*\*: [\w:.@+-]+` },
  labels: {},
  stamps: [],
} as const satisfies Layout;

/** The user writes these files too, and they exist before any session does. */
export function isPersonaFile(file: string): boolean {
  return PERSONA_FILES.includes(file);
}
