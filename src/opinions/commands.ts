// The models that are programs on this machine: Claude Code, or any command.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { claudeConfigDir } from '../agents/claude-config';
import { Refusal } from '../history/refusal';
import { masked } from '../language/secrets';
import { list, object, string, type Json } from '../transcripts/json';
import { isLastingCause, ModelUnavailable, type Model, type Reply } from './asking';
import { answersIn } from './replies';
import { runInShell, type Finished, type ShellOptions } from './shell';

export interface CommandOptions extends Pick<ShellOptions, 'cwd' | 'timeoutSeconds'> {
  /** If the user named a config folder for Claude Code, it uses the login that is in it. */
  readonly configDir?: string | undefined;
}

/** Claude Code by name or by path. Variables may come before it, and flags such as `--model` after it. */
const CLAUDE =
  /(?<=^(?:\w+=\S*\s+)*)(?:"(?:[^"]*[/\\])?claude(?:\.exe|\.cmd)?"|(?:[^\s"=]*[/\\])?claude(?:\.exe|\.cmd)?)(?=\s|$)/i;
/** A word that runs Claude Code: its program, or its npm package. A variable's value and an address do not. */
const CLAUDE_WORD =
  /^(?!.*(?:=|:\/\/))(?:.*[/\\])?(?:claude(?:\.(?:exe|cmd|ps1))?|claude-code(?:[/\\]cli\.js)?)(?:@[^/\\]*)?$/i;
/** After one of these, `claude` names a model or a folder. */
const BEFORE_A_NAME = /^(?:-m|--(?:model|provider|api|backend|profile)|cd)$/;
/** A key has no known form here, so its variable or flag gives it away. */
const KEY_ARGUMENT =
  /(?<=(?:^|\s)(?:\w*(?:key|token|secret|pass(?:word)?)=|--?[\w-]*(?:key|token|secret|pass(?:word)?)(?:=|\s+)))(?:"[^"]*"|'[^']*'|\S+)/gi;
/** `--bare` would do much of this, but it also ignores a subscription's login. */
const CLAUDE_FLAGS = [
  '--print --output-format json --no-session-persistence',
  '--tools "" --strict-mcp-config --disable-slash-commands',
  '--setting-sources user --settings settings.json',
  '--system-prompt "You check notes against records, and reply in JSON."',
].join(' ');
/** Safe mode covers most of the rest, but older versions do not have it. */
const CLAUDE_ENV = {
  CLAUDE_CODE_SAFE_MODE: '1',
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
};
/** The variables are repeated here, because the `env` of the user's own settings overrides the real environment. */
const CLAUDE_SETTINGS = { disableAllHooks: true, autoMemoryEnabled: false, env: CLAUDE_ENV };

/** The exit codes of `sh` and `cmd` for a program that they cannot run. */
const NOT_FOUND = [126, 127, 9009];
const MAX_CAUSE_LENGTH = 400;
const MAX_NAME_WORDS = 3;

/** The prompt goes to standard input, and never into the command line. */
export function commandModel(given: string, options: CommandOptions): Model {
  const command = given.trim();
  if (hidesClaude(command))
    throw new Refusal(
      t(
        'Memblame cannot turn off the tools and memory of Claude Code in this command. Start the command with claude or its path, and run it once, as in: NAME=value "/path/to/claude" --model opus',
      ),
    );
  const shell = { ...options, name: nameOf(command) };
  if (isClaude(command)) return (prompt, signal) => askClaude(command, prompt, { ...shell, signal });
  return async (prompt, signal) => {
    const finished = await runInShell(command, prompt, { ...shell, signal });
    const { status, stdout, stderr } = finished;
    // Some programs report a used-up quota and exit with 0.
    const said = stdout.trim() || stderr.trim();
    const isExcuse = said.length < MAX_CAUSE_LENGTH && isLastingCause(said) && !answersIn(stdout)?.length;
    if (status !== 0 || isExcuse) throw failureOf(shell.name, finished, status === 0 ? said : undefined);
    return { text: stdout, model: shell.name };
  };
}

export function isClaude(command: string): boolean {
  return CLAUDE.test(command.trim());
}

/** Whether it runs Claude Code anywhere but at its start, where the flags that isolate it are added. */
function hidesClaude(command: string): boolean {
  const words = command.replace(CLAUDE, '').match(/[^\s"'`;&|()]+/g) ?? [];
  return words.some((word, at) => CLAUDE_WORD.test(word) && !BEFORE_A_NAME.test(words[at - 1] ?? ''));
}

/** The whole command, with stars for its keys. */
export function maskedCommand(command: string): string {
  return masked(command).replace(KEY_ARGUMENT, '********');
}

/** The first plain words, as in `ollama run qwen3`. Variables and flags may hold a key, and paths the user's name. */
export function nameOf(command: string): string {
  if (isClaude(command)) return 'Claude Code';
  const words = masked(command).match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  const program = words.slice(words.findIndex((word) => !/^\w+=/.test(word)));
  const names = program.map((word) => word.replace(/["']/g, '').split(/[/\\]/).at(-1) ?? '');
  const end = names.findIndex((name, at) => at > 0 && !/^\w[\w.:-]*$/.test(name));
  return names.slice(0, end < 0 ? MAX_NAME_WORDS : Math.min(end, MAX_NAME_WORDS)).join(' ');
}

/** It runs in an empty folder, so that no project's memory, instructions or settings apply. */
async function askClaude(
  command: string,
  prompt: string,
  options: ShellOptions & CommandOptions,
): Promise<Reply> {
  const cwd = await mkdtemp(join(tmpdir(), 'memblame-'));
  try {
    await writeFile(join(cwd, 'settings.json'), JSON.stringify(CLAUDE_SETTINGS));
    const env = {
      ...process.env,
      ...CLAUDE_ENV,
      ...configVariable(options.configDir),
      // With this set, some versions refuse to start inside another session.
      CLAUDECODE: undefined,
    };
    const isolated = command.replace(CLAUDE, (program) => {
      // A relative path means the user's folder, not the empty one.
      const path = /^\.\.?[/\\]/.test(program) ? `"${join(options.cwd, program)}"` : program;
      return `${path} ${CLAUDE_FLAGS}`;
    });
    const finished = await runInShell(isolated, prompt, { ...options, cwd, env });
    const { result, is_error: isError, modelUsage } = claudeResultIn(finished.stdout);
    const text = string(result);
    if (finished.status !== 0 || isError === true || text === undefined)
      throw failureOf(options.name, finished, text);
    const outputOf = (usage: unknown): number => Number(object(usage).outputTokens ?? 0);
    const [busiest] = Object.entries(object(modelUsage)).sort(([, a], [, b]) => outputOf(b) - outputOf(a));
    return { text, model: busiest?.[0] ?? options.name };
  } finally {
    await rm(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** The usual folder is left unnamed, since naming it makes Claude Code look for its login elsewhere. */
function configVariable(configDir: string | undefined): NodeJS.ProcessEnv {
  const machine = { home: homedir(), env: process.env };
  const named = claudeConfigDir({ ...machine, configDir });
  return named === claudeConfigDir(machine) ? {} : { CLAUDE_CONFIG_DIR: named };
}

/** With the user's `verbose` setting, the result is the last of a list of messages. */
function claudeResultIn(stdout: string): Json {
  try {
    const value: unknown = JSON.parse(stdout);
    return object(list(value).findLast((message) => object(message).type === 'result') ?? value);
  } catch {
    return {};
  }
}

function failureOf(name: string, { status, stdout, stderr }: Finished, message?: string): Refusal {
  const said = masked((message ?? (stderr.trim() || stdout)).trim());
  const cause = said.length > MAX_CAUSE_LENGTH ? `…${said.slice(-MAX_CAUSE_LENGTH)}` : said;
  if (status !== null && NOT_FOUND.includes(status))
    return new ModelUnavailable(t('{0} could not be started. Is it installed and on PATH? {1}', name, cause));
  const text = cause
    ? t('{0} failed: {1}', name, cause)
    : status === null
      ? t('{0} was killed.', name)
      : t('{0} failed with exit code {1}, and printed nothing.', name, status);
  return isLastingCause(said) ? new ModelUnavailable(text) : new Refusal(text);
}
