// The entry point of dist/guard.js, which Claude Code runs as a PreToolUse hook.
import { runGuard } from '../guard-script';
import { hookCallOf, mayReachMemory } from './hook-call';

runGuard('claude-code', (input, configDir, watch) =>
  mayReachMemory(hookCallOf(input, process.env), configDir, watch),
);
