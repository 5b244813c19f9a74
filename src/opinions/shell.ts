import { execFile, spawn } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { t } from '@vscode/l10n';
import { Refusal } from '../history/refusal';
import { ModelUnavailable } from './asking';

export interface ShellOptions {
  /** What to call the command in messages. */
  readonly name: string;
  readonly cwd: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly timeoutSeconds: number;
  readonly signal: AbortSignal;
}

export interface Finished {
  /** Null if a signal ended it. */
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Far more than any reply, and little enough to stop a model that repeats itself forever. */
const MAX_OUTPUT = 4_000_000;
const MAX_KEPT_ERRORS = 8000;
const IS_WINDOWS = process.platform === 'win32';

/** Runs a command line with `input` on its standard input. A timeout or a cancel ends all that it started. */
export function runInShell(command: string, input: string, options: ShellOptions): Promise<Finished> {
  const { name, cwd, env, timeoutSeconds, signal } = options;
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    // Detached, it leads a process group, which can be ended as a whole.
    const child = spawn(command, { shell: true, cwd, env, detached: !IS_WINDOWS, windowsHide: true });
    let [stdout, stderr] = ['', ''];
    const finish = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', cancel);
    };
    const stop = (error: Error): void => {
      finish();
      if (child.pid !== undefined) killTree(child.pid);
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      reject(error);
    };
    const cancel = (): void => stop(new Refusal(t('Stopped.')));
    const timer = setTimeout(
      () =>
        stop(
          new ModelUnavailable(
            timeoutSeconds === 1
              ? t('{0} gave no answer in 1 second.', name)
              : t('{0} gave no answer in {1} seconds.', name, timeoutSeconds),
          ),
        ),
      timeoutSeconds * 1000,
    );
    signal.addEventListener('abort', cancel);
    child.on('error', stop).on('close', (status) => {
      finish();
      resolve({ status, stdout: stripVTControlCharacters(stdout), stderr: stripVTControlCharacters(stderr) });
    });
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      stdout += text;
      if (stdout.length > MAX_OUTPUT) stop(new Refusal(t('{0} did not stop printing.', name)));
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-MAX_KEPT_ERRORS);
    });
    // A command that fails may not read its input. Its exit code tells why.
    child.stdin.on('error', () => undefined).end(input);
  });
}

function killTree(pid: number): void {
  if (IS_WINDOWS) {
    execFile('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true }, () => undefined);
    return;
  }
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // It has already gone.
  }
}
