// The client hands a hook's command to a shell: `sh`, or Git Bash on Windows.
import { commandsOf } from './shell-syntax';

/** On Windows, only what means the same to Git Bash and to `cmd`, which older clients use. Undefined for anything else. */
export function commandLine(words: readonly string[], platform = process.platform): string | undefined {
  if (platform !== 'win32') return words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
  if (words.some((word) => /["$`%]/.test(word))) return undefined;
  return words.map((word) => `"${word.replaceAll('\\', '/')}"`).join(' ');
}

/** The words that `commandLine` made a command from; undefined if someone has changed it into more. */
export function wordsOf(command: string): string[] | undefined {
  const words = commandsOf(command)[0]?.words ?? [];
  return commandLine(words) === command ? words : undefined;
}
