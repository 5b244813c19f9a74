// Shared by the guard's script and its installer.

/** Each bundle, and the name of its copy. `.cjs` holds even below a package.json that says "module". */
export const SCRIPT = { built: 'guard.js', copy: 'memblame-guard.cjs' };
export const CORE = { built: 'guard-core.js', copy: 'core.cjs' };
export const GUARD_FOLDER = 'guard';

/** Given this in place of a call, the script starts the core, which answers `READY`. */
export const TEST_RUN = 'test-run';
export const READY = 'ready';
