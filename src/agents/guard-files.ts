// Shared by the guard's script and its installer.

/**
 * A bundle, and the name of its installed copy. `.cjs` keeps it CommonJS even below a package.json that says
 * "module".
 */
export interface GuardFile {
  readonly built: string;
  readonly copy: string;
}

/** The script that release 0.1.0 installed, for Claude Code. Another agent's script needs names of its own. */
export const SCRIPT: GuardFile = { built: 'guard.js', copy: 'memblame-guard.cjs' };
/** The bundle that judges a call. All agents' scripts share it. */
export const CORE: GuardFile = { built: 'core.js', copy: 'core.cjs' };
export const GUARD_FOLDER = 'guard';

/** When the script gets this instead of a call, it starts the core, which answers `READY`. */
export const TEST_RUN = 'test-run';
export const READY = 'ready';
