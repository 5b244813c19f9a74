// Shared by the guard's script and its installer.

/**
 * A bundle, and the name of its installed copy. `.cjs` keeps it CommonJS even below a package.json that says
 * "module".
 */
export interface GuardFile {
  readonly built: string;
  readonly copy: string;
}

/** Claude Code's script. Installed hooks name its copy, so that name must stay. */
export const SCRIPT: GuardFile = { built: 'guard.js', copy: 'memblame-guard.cjs' };
/** The bundle that judges a call. All agents' scripts share it. */
export const CORE: GuardFile = { built: 'core.js', copy: 'core.cjs' };
export const GUARD_FOLDER = 'guard';

/** When the script gets this instead of a call, it starts the core, which answers `READY`. */
export const TEST_RUN = 'test-run';
export const READY = 'ready';
