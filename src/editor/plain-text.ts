// Text from memory and transcripts is untrusted. It is escaped here before any view shows it.
import { visible } from '../audit/summary';
import { masked } from '../language/secrets';
import { withSharedWords } from '../language/shared-words';

const BREAK = '\u200B';

/**
 * Escapes text for labels, lenses, quick picks and notifications. These draw `$(name)` as an icon or `[a](command:b)`
 * as a link, and have no escape in common, so a zero-width space is inserted to break both forms.
 */
export function label(text: string, maxLength = 200): string {
  return oneLine(text, maxLength).replace(/([$\]])\(/g, `$1${BREAK}(`);
}

/** For a part of a message that `label` then escapes as a whole. A second `label` would spell out the first one's spaces. */
export function oneLine(text: string, maxLength: number): string {
  const line = masked(text)
    .replace(/[\t\n\r ]+/g, ' ')
    .trim();
  return visible(shortened(line, maxLength));
}

/** Escapes text for Markdown. Escaping all punctuation also stops a bare URL from becoming a link. */
export function markdown(text: string, maxLength = 400): string {
  return escaped(label(text, maxLength));
}

/** `markdown`, with the words that it shares with a statement in bold. A mark has a letter or digit at each end. */
export function markedMarkdown(passage: string, statement: string, maxLength = 400): string {
  return withSharedWords(label(passage, maxLength), statement, (words) => `**${escaped(words)}**`, escaped);
}

/** The renderer shows a mark between backticks or angle brackets as asterisks, even if those have a backslash. */
function escaped(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, (sign) =>
    '`<>'.includes(sign) ? `&#${sign.charCodeAt(0)};` : `\\${sign}`,
  );
}

/** Splits and escapes text for a plain text document. */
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
