// The entry point of dist/guard-codex.js, which Codex runs as a PreToolUse hook.
import { runGuard } from '../guard-script';

runGuard('codex', (input) => /\.md\b/i.test(input) && /memories|AGENTS\./.test(input));
