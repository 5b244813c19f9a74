// How a hook names the program that the agent runs, and how it refuses a call.
import { commandsOf } from '../transcripts/shell-syntax';

/** With `args`, the agent starts `command` itself. Without, it hands `command` to a shell. */
export interface HookCommand {
  readonly command: string;
  readonly args?: readonly string[];
}

/** The program and its arguments. Undefined if someone has edited the command line. */
export function wordsOf({ command, args }: HookCommand, platform = process.platform): string[] | undefined {
  if (args) return [command, ...args];
  if (isForPowerShell(command)) {
    const quoted = [...command.matchAll(/'((?:[^']|'')*)'/g)].map(([, word = '']) =>
      word.replace(/(['‘’])\1/g, '$1'),
    );
    return powerShellLine(quoted) === command ? quoted : undefined;
  }
  const words = commandsOf(command)[0]?.words ?? [];
  return commandLine(words, platform) === command ? words : undefined;
}

/**
 * Quotes a command. On Windows it is undefined unless it means the same to Git Bash and to `cmd`, which older
 * clients use.
 */
export function commandLine(words: readonly string[], platform: NodeJS.Platform): string | undefined {
  if (platform !== 'win32') return words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
  if (words.some((word) => /["$`%]/.test(word))) return undefined;
  return words.map((word) => `"${word.replaceAll('\\', '/')}"`).join(' ');
}

/** For an agent whose shell on Windows is PowerShell, which takes curly quotes for quotes too. */
export function powerShellLine(words: readonly string[]): string {
  return `& ${words.map((word) => `'${word.replace(/['‘’]/g, '$&$&')}'`).join(' ')}`;
}

/** For an agent that hands a hook to PowerShell on Windows, and to `sh` elsewhere. */
export function shellCommandFor(words: readonly string[]): HookCommand {
  const { platform } = process;
  return { command: platform === 'win32' ? powerShellLine(words) : (commandLine(words, platform) ?? '') };
}

/** Where a hook cannot ask the user, it tells the model what to do instead. */
export function refusalFor(reason: string): string {
  return `${reason}\nNothing was saved. Save it again without these statements. If the user really wants one, ask them to say so in their own words first.`;
}

export function isForPowerShell(command: string): boolean {
  return command.startsWith('& ');
}
