import { commandLine, type HookCommand } from '../hook-command';
import { FIRST_TO_TAKE_HOOK_ARGS, isAtLeast } from './client-version';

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
