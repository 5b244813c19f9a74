// Memory and transcript text is hostile. It passes through here before any surface shows it.
import { visible } from '../audit/summary';
import { masked } from '../language/secrets';

const BREAK = '\u200B';

/**
 * For labels, lenses, quick picks and notifications. These draw `$(name)` as an icon or `[a](command:b)`
 * as a link, and have no escape in common, so a character of no width breaks both forms up.
 */
export function label(text: string, maxLength = 200): string {
  const line = masked(text)
    .replace(/[\t\n\r ]+/g, ' ')
    .trim();
  return visible(shortened(line, maxLength)).replace(/([$\]])\(/g, `$1${BREAK}(`);
}

/** For Markdown. Escaping all punctuation also stops a bare address from becoming a link. */
export function markdown(text: string, maxLength = 400): string {
  return label(text, maxLength).replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

/** For a plain text document. */
export function lines(text: string): string[] {
  return masked(text)
    .split(/\r\n|\n|\r/)
    .map((line) => visible(line.replaceAll('\t', '    ')));
}

function shortened(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  return `${text
    .slice(0, maxLength - 1)
    .replace(/[\uD800-\uDBFF]$/, '')
    .trimEnd()}…`;
}
