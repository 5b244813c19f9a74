// Runs one session of the installed client against a script.
import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { serveMessages } from './messages-api';
import { memoryFolder, resultOf, textOf, type ModelRequest } from './requests';
import type { Sandbox } from './sandbox';
import { says, type Calling, type Turn } from './turns';

const { MEMBLAME_CLIENT: PROGRAM, MEMBLAME_CLIENT_VERSION: VERSION } = process.env;
if (!PROGRAM || !VERSION) throw new Error('Run these tests with `npm run test:client`.');
export const COMMAND = PROGRAM.endsWith('.js') ? [process.execPath, PROGRAM] : [PROGRAM];

/** Ends a client that hangs before its test is given up, so that none is left running. */
const HUNG_AFTER_MS = 120_000;

export function clientIsAtLeast(version: string): boolean {
  return VERSION!.localeCompare(version, 'en', { numeric: true }) >= 0;
}

export interface Story<Turns> {
  readonly prompt: string;
  /** The model's replies, in order, given the memory folder that the client names. A last "Done." is added. */
  readonly turns?: (memory: string) => Turns;
  /** The workspace, unless given. */
  readonly cwd?: string;
  readonly flags?: readonly string[];
}

export interface Session<Turns> {
  readonly id: string;
  readonly memory: string;
  readonly turns: Turns;
  /** All the text of its first request. */
  readonly startedWith: string;
  /** What the client told the model about a call. */
  result(turn: Calling): string;
}

/** Nothing is inherited, so the client can reach no real account, config folder or proxy. */
export function environment({ home, temp }: Sandbox, url: string): Record<string, string> {
  return {
    HOME: home,
    TMPDIR: temp,
    CLAUDE_CODE_TMPDIR: temp,
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    ANTHROPIC_API_KEY: 'not-a-key',
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  };
}

/** Resolves to the session's id. */
async function launch(sandbox: Sandbox, url: string, story: Story<unknown>): Promise<string> {
  const [command, ...args] = [
    ...COMMAND,
    ...['-p', story.prompt, '--output-format', 'json'],
    ...['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'],
    ...(story.flags ?? []),
  ];
  const running = promisify(execFile)(command!, args, {
    cwd: story.cwd ?? sandbox.workspace,
    env: environment(sandbox, url),
    timeout: HUNG_AFTER_MS,
    killSignal: 'SIGKILL',
  });
  // The client waits for piped input.
  running.child.stdin?.end();
  return (JSON.parse((await running).stdout) as { session_id: string }).session_id;
}

/** Without this, a call that the client refused would look like a mistake of Memblame's. */
function checkCalls(turns: readonly Turn[], requests: readonly ModelRequest[]): void {
  for (const { call } of turns) {
    if (!call) continue;
    const result = resultOf(requests, call.id);
    if (!result) throw new Error(`The client never answered the ${call.name} call.`);
    if (result.failed !== call.fails) {
      throw new Error(`The ${call.name} call should ${call.fails ? 'fail' : 'succeed'}: ${result.text}`);
    }
  }
}

export async function session<const Turns extends readonly Turn[] = []>(
  sandbox: Sandbox,
  story: Story<Turns>,
): Promise<Session<Turns>> {
  const requests: ModelRequest[] = [];
  let turns: readonly Turn[] | undefined;
  const api = await serveMessages((request) => {
    turns ??= story.turns?.(memoryFolder(request)) ?? [];
    return turns[requests.push(request) - 1] ?? says('Done.');
  });
  const id = await launch(sandbox, api.url, story)
    .catch((error: unknown) => Promise.reject(api.errors[0] ?? error))
    .finally(api.stop);
  const [first] = requests;
  if (!first || !turns) throw new Error('The client never asked the model.');
  checkCalls(turns, requests);
  return {
    id,
    memory: memoryFolder(first),
    turns: turns as Turns,
    startedWith: textOf(first),
    result: ({ call }) => resultOf(requests, call.id)?.text ?? '',
  };
}
