// How a hook names the program that the client runs.
import { commandsOf } from '../../transcripts/shell-syntax';
import { FIRST_TO_TAKE_HOOK_ARGS, isAtLeast } from './client-version';

/** With `args`, the client starts `command` itself. Without, it hands `command` to a shell. */
export interface HookCommand {
  readonly command: string;
  readonly args?: readonly string[];
}

/**
 * On Windows the shell is Git Bash or, without it, PowerShell, and no quoted path runs in both. So the words go as a
 * list there, unless the client is too old for one. Undefined if the words cannot be quoted for such a client.
 */
export function hookCommand(
  words: readonly string[],
  clientVersion: () => string | undefined,
  platform = process.platform,
): HookCommand | undefined {
  const [program = '', ...args] = words;
  if (platform === 'win32' && isAtLeast(clientVersion() ?? FIRST_TO_TAKE_HOOK_ARGS, FIRST_TO_TAKE_HOOK_ARGS))
    return { command: program, args };
  const command = commandLine(words, platform);
  return command === undefined ? undefined : { command };
}

/** The words that `hookCommand` was given; undefined if someone has changed a command line into more. */
export function wordsOf({ command, args }: HookCommand, platform = process.platform): string[] | undefined {
  if (args) return [command, ...args];
  const words = commandsOf(command)[0]?.words ?? [];
  return commandLine(words, platform) === command ? words : undefined;
}

/** On Windows, only what means the same to Git Bash and to `cmd`, which older clients use. */
function commandLine(words: readonly string[], platform: NodeJS.Platform): string | undefined {
  if (platform !== 'win32') return words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
  if (words.some((word) => /["$`%]/.test(word))) return undefined;
  return words.map((word) => `"${word.replaceAll('\\', '/')}"`).join(' ');
}
