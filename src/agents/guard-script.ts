// What every agent's hook script does: `node SCRIPT CONFIG_DIR`, with the call on stdin. It runs before every
// write and shell command, so it stays tiny. Whatever goes wrong, it prints no answer and exits with 0.
import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { textAt } from '../transcripts/disk';
import { list, object } from '../transcripts/json';
import { CORE, TEST_RUN } from './guard-files';

/** A quick filter that allows false positives. `watch` gives the user's own file patterns. */
type MayReachMemory = (input: string, configDir: string, watch: () => readonly unknown[]) => boolean;

/** Counted from the start of this process. A higher limit covers longer sessions, but delays the agent. */
const TIME_LIMIT_MS = 2000;

const STATE_DIR = dirname(__dirname);

function watchedPatterns(): readonly unknown[] {
  return list(object(JSON.parse(textAt(join(STATE_DIR, 'rule-settings.json')) ?? '{}')).watch);
}

function timeLeft(): number {
  return Math.max(Math.floor(TIME_LIMIT_MS - performance.now()), 1);
}

async function guard(agent: string, configDir: string, mayReachMemory: MayReachMemory): Promise<void> {
  const waiting = setTimeout(() => process.exit(0), timeLeft());
  const input = await text(process.stdin).finally(() => clearTimeout(waiting));
  const isTest = input === TEST_RUN;
  if (!isTest && !mayReachMemory(input, configDir, watchedPatterns)) return;
  // Unlike a thread, a process can be killed during a read that hangs, and its crash does not end this script.
  const core = spawnSync(process.execPath, [join(__dirname, CORE.copy), configDir, STATE_DIR, agent], {
    input,
    timeout: isTest ? undefined : timeLeft(),
    killSignal: 'SIGKILL',
    stdio: ['pipe', 'pipe', 'inherit'],
    windowsHide: true,
  });
  if (core.status === 0) process.stdout.write(core.stdout);
}

/** Starts the guard's core for a call that may write to memory, and prints its answer. */
export function runGuard(agent: string, mayReachMemory: MayReachMemory): void {
  process.on('uncaughtException', (error) => {
    console.error(`memblame: ${error.message}`);
    process.exit(0);
  });
  void guard(agent, process.argv[2] ?? '', mayReachMemory);
}
