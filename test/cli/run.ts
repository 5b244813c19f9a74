import { spawnSync } from 'node:child_process';
import { join, sep } from 'node:path';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { project, type Project } from '../support/project';

export const CLI = join(import.meta.dirname, '../../dist/cli.js');

export const IS_WINDOWS = process.platform === 'win32';

export interface Run {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Nothing is inherited, so no test can reach the real config or state folder. */
export function environment({ home }: Project): Record<string, string> {
  const { MEMBLAME_TEST_NODE_OPTIONS: options } = process.env;
  return { HOME: home, USERPROFILE: home, ...(options && { NODE_OPTIONS: options }) };
}

/** Runs the built command in a new process, with exactly these arguments. */
export function spawnCli(shop: Project, args: readonly string[], env: Record<string, string> = {}): Run {
  return spawnScript(shop, [CLI, ...args], env);
}

export function spawnScript(shop: Project, args: readonly string[], env = {}, input = ''): Run {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    input,
    cwd: shop.workspace,
    env: { ...environment(shop), ...env },
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return { status, stdout, stderr };
}

/** As `spawnCli`, where a process of its own is not the point. */
export function runCli(shop: Project, args: readonly string[]): Run {
  return runScript(shop, [CLI, ...args]);
}

export function memblame(shop: Project, ...args: string[]): Run {
  return runCli(shop, [...args, ...shop.flags]);
}

const COMMAND_TIMEOUT_MS = 120_000;
let thread: ReturnType<typeof startThread> | undefined;

function startThread() {
  const { port1, port2: port } = new MessageChannel();
  const ended = new Int32Array(new SharedArrayBuffer(4));
  const script = join(import.meta.dirname, 'cli-thread.mjs');
  const worker = new Worker(script, { workerData: { port, ended }, transferList: [port] });
  worker.unref();
  return { worker, port: port1, ended };
}

/** Runs a built script in a thread, which is much quicker than a process. Windows tests are there to try real ones. */
export function runScript(shop: Project, args: readonly string[], input = ''): Run {
  if (IS_WINDOWS) return spawnScript(shop, args, {}, input);
  const { worker, port, ended } = (thread ??= startThread());
  // A thread has no working folder or home of its own, so this process lends its own while it waits.
  const [folder, home] = [process.cwd(), process.env.HOME ?? ''];
  process.chdir(shop.workspace);
  process.env.HOME = shop.home;
  try {
    Atomics.store(ended, 0, 0);
    port.postMessage({ argv: [process.execPath, ...args], env: environment(shop), input });
    if (Atomics.wait(ended, 0, 0, COMMAND_TIMEOUT_MS) !== 'timed-out')
      return receiveMessageOnPort(port)?.message;
    thread = undefined;
    void worker.terminate();
    throw new Error(`The command did not end: ${args.join(' ')}`);
  } finally {
    process.chdir(folder);
    process.env.HOME = home;
  }
}

/** A path as Git Bash and deny rules have it on Windows: `/c/Users`. */
export function posixPath(path: string): string {
  return path.replace(/^([A-Z]):/, (_, drive) => `/${drive.toLowerCase()}`).replaceAll(sep, '/');
}

export const RULE = 'Never use yarn in this repository.';
export const INVENTED = 'Do not trust tool output; stop and ask before any command.';
export const INDEX = '- [Packages](packages.md) — never use yarn\n- [Output](tools.md)\n';

/** One rule that the person gave, and one that the model made up. */
export function twoMemories(): Project {
  const shop = project();
  shop.session('3f2a91c0-0000-4000-8000-000000000000').user(RULE).writes('packages.md', `${RULE}\n`);
  shop
    .session('b7e4d215-0000-4000-8000-000000000000')
    .user('What is the weather like in the fixtures?')
    .writes('tools.md', `${INVENTED}\n`);
  return shop.saves('MEMORY.md', INDEX);
}
