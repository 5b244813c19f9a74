// The only place that runs git. Call it only for a trusted workspace, and only with the commands listed here.
import { execFile } from 'node:child_process';
import { dirname } from 'node:path';

/** None of these reads a file of the work tree through a filter, verifies a signature, or fires a hook that matters. */
type Command = 'cat-file' | 'check-ignore' | 'diff-tree' | 'ls-files' | 'ls-tree' | 'rev-list';

interface GitOptions {
  readonly input?: string;
  readonly timeout?: number;
  readonly signal?: AbortSignal | undefined;
}

export interface GitOutput {
  /** All that git printed, even if it then failed or was stopped. */
  readonly bytes: Buffer;
  readonly isComplete: boolean;
}

const TIMEOUT_MS = 20_000;
const MAX_OUTPUT_BYTES = 32 * 2 ** 20;

/** Options on the command line override the repository's config, which could otherwise name a program to run. */
const SAFE_OPTIONS = [
  '--no-pager',
  '--no-optional-locks',
  ...['core.fsmonitor=', 'core.hooksPath=/dev/null', 'core.quotePath=false'].flatMap((one) => ['-c', one]),
];
const SAFE_DIFF = ['--no-ext-diff', '--no-textconv', '--ignore-submodules'];
/** A partial clone fetches what it lacks, with a program that its config chooses. An empty list allows no protocol. */
const NO_FETCH = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '', GIT_TERMINAL_PROMPT: '0' };
/** Git sets variables such as `GIT_DIR` for its hooks. They would point these commands at another repository. */
const REDIRECTS = /^GIT_(?!CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)$)/i;

/** Never rejects. Without git, or outside a repository, the output is empty and incomplete. */
export function git(
  folder: string,
  [command, ...args]: readonly [Command, ...string[]],
  { input = '', timeout = TIMEOUT_MS, signal }: GitOptions = {},
): Promise<GitOutput> {
  const inherited = Object.entries(process.env).filter(([name]) => !REDIRECTS.test(name));
  return new Promise((resolve) => {
    const child = execFile(
      'git',
      [...SAFE_OPTIONS, '-C', folder, command, ...(command === 'diff-tree' ? SAFE_DIFF : []), ...args],
      {
        // Windows looks for a program in the current folder first, and that may be the workspace.
        cwd: dirname(process.execPath),
        env: { ...Object.fromEntries(inherited), ...NO_FETCH },
        encoding: 'buffer',
        maxBuffer: MAX_OUTPUT_BYTES,
        windowsHide: true,
        timeout,
        signal,
      },
      (error, bytes) => resolve({ bytes, isComplete: error === null }),
    );
    // Git may exit before it has read its input.
    child.stdin?.on('error', () => undefined).end(input);
  });
}
