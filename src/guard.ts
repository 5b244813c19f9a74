// The PreToolUse hook: `node memblame-guard.cjs CONFIG_DIR`, with the call on stdin. It runs before every
// write and shell command, so it stays tiny. Whatever goes wrong, it prints no answer and exits with 0.
import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { hookCallOf, mayReachMemory } from './agents/claude-code/hook-call';
import { CORE, TEST_RUN } from './history/guard-files';
import { textAt } from './transcripts/disk';
import { list, object } from './transcripts/json';

/** Counted from the start of this process. Longer judges longer sessions, and holds the agent up. */
const PATIENCE_MS = 2000;

const STATE_DIR = dirname(__dirname);

function watchedPatterns(): readonly unknown[] {
  return list(object(JSON.parse(textAt(join(STATE_DIR, 'rule-settings.json')) ?? '{}')).watch);
}

function timeLeft(): number {
  return Math.max(Math.floor(PATIENCE_MS - performance.now()), 1);
}

async function guard(configDir: string): Promise<void> {
  const waiting = setTimeout(() => process.exit(0), timeLeft());
  const input = await text(process.stdin).finally(() => clearTimeout(waiting));
  const isTest = input === TEST_RUN;
  if (!isTest && !mayReachMemory(hookCallOf(input, process.env), configDir, watchedPatterns)) return;
  // A process and not a thread: it can be stopped even inside a read that hangs, and can crash alone.
  const core = spawnSync(process.execPath, [join(__dirname, CORE.copy), configDir, STATE_DIR], {
    input,
    timeout: isTest ? undefined : timeLeft(),
    killSignal: 'SIGKILL',
    stdio: ['pipe', 'pipe', 'inherit'],
    windowsHide: true,
  });
  if (core.status === 0) process.stdout.write(core.stdout);
}

process.on('uncaughtException', (error) => {
  console.error(`memblame: ${error.message}`);
  process.exit(0);
});
void guard(process.argv[2] ?? '');
