// Dreaming may promote several notes as one line, as in `Notes: first; second` or `# Notes - first - second`.
import { singleSpaced, quotedRangeIn, withoutCitation } from '../../memory/promotions';

const ITEM_MARKER = /^\s*(?:[-*+] )?/;
const SEPARATOR_BEFORE = /(?:;| -| [*+]| \d+\.)? *$/;
const SEPARATOR_AFTER = /^(?:;| -| [*+])? */;
const LABEL_ONLY = /^[^.!?;]*:$/;

/** A promoted line without one of its notes. Null if only headings would be left. */
export function withoutNote(line: string, note: string, headings: readonly string[]): string | null {
  const marker = ITEM_MARKER.exec(line)?.[0] ?? '';
  const { text } = withoutCitation(line.slice(marker.length).trimEnd());
  const start = line.indexOf(text, marker.length);
  const rest = note.split('\n').reduce(withoutPart, singleSpaced(text));
  if (rest === singleSpaced(text)) return line;
  const words = headings
    .toSorted((a, b) => b.length - a.length)
    .reduce((left, heading) => left.replaceAll(heading, ''), rest);
  if (LABEL_ONLY.test(rest) || !/[\p{L}\p{N}]/u.test(words)) return null;
  const unused = headings.map((heading) => `# ${heading}`).find((heading) => rest.endsWith(heading));
  const kept = unused ? rest.slice(0, -unused.length).replace(/ ?#*$/, '') : rest;
  return line.slice(0, start) + kept + line.slice(start + text.length);
}

function withoutPart(text: string, part: string): string {
  const range = quotedRangeIn(text, part);
  if (!range) return text;
  const [before, after] = [text.slice(0, range.start), text.slice(range.end)];
  const isFirst = before === '' || before.endsWith(': ');
  return (
    isFirst ? before + after.replace(SEPARATOR_AFTER, '') : before.replace(SEPARATOR_BEFORE, '') + after
  ).trim();
}
