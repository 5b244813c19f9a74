// Memory, transcripts and file names are untrusted. They reach the terminal only through this file.
import { styleText } from 'node:util';
import { visible } from '../audit/summary';
import { masked, maskedJson } from '../language/secrets';
import { withSharedWords } from '../language/shared-words';
import { inEnglish, isCoded } from '../language/translatable';
import { storageOf } from '../transcripts/database-transcripts';
import { object, string } from '../transcripts/json';

/** One style at a time: given a list, Node 20 colours a pipe too. */
export type TerminalStyle = Extract<Parameters<typeof styleText>[0], string>;

/** JSON escapes only the first 32 control characters. A terminal acts on these too. */
const UNSAFE_IN_JSON = /[\u007F-\u009F\u2028\u2029\p{Cf}]/gu;

/** JSON is printed in pieces down to this depth, which is that of a report's entries. */
const SPLIT_DEPTH = 4;
/** An entry with more, such as long lineages, is split further: V8 is slow to free strings of that size. */
const MAX_UNSPLIT_ITEMS = 100;
/** Items are counted this many levels down: from an entry to the lists in its statements. */
const LEVELS_COUNTED = 3;

/** Makes text safe to print: no secrets, no control characters, and one line, so it cannot pose as our own output. */
export function plain(text: string): string {
  return visible(masked(text).replace(/\r?\n[ \t]*|\t/g, ' '));
}

/** `plain`, in colour where the output is a terminal that wants it. */
export function paint(style: TerminalStyle, text: string): string {
  return styleText(style, plain(text));
}

/** `plain`, with the words that it shares with a statement highlighted. */
export function marked(passage: string, statement: string): string {
  const highlighted = (words: string): string => styleText('bold', styleText('underline', words));
  return withSharedWords(plain(passage), statement, highlighted, String);
}

/** Indented JSON, in pieces: the report on a large store would take hundreds of megabytes as one string. */
export function* jsonPieces(value: unknown, depth = 0): Generator<string, void> {
  const newline = `\n${'  '.repeat(depth)}`;
  const isList = Array.isArray(value);
  const isPlain = typeof value === 'object' && value !== null && !('toJSON' in value) && !isCoded(value);
  const isSplit = isPlain && (depth < SPLIT_DEPTH || itemsIn(value, LEVELS_COUNTED) > MAX_UNSPLIT_ITEMS);
  const parts = isSplit
    ? Object.entries(withDatabasePath(value)).filter(([, part]) => isList || part !== undefined)
    : [];
  if (parts.length === 0) {
    yield jsonText(value ?? null, depth);
    return;
  }
  for (const [at, [key, part]] of parts.entries()) {
    yield `${at > 0 ? ',' : isList ? '[' : '{'}${newline}  ${isList ? '' : `${jsonText(key)}: `}`;
    yield* jsonPieces(part, depth + 1);
  }
  yield `${newline}${isList ? ']' : '}'}`;
}

/** A place in a database is printed with the database's path, and the session's id beside it. */
function withDatabasePath<T>(value: T): T {
  const { file, sessionId } = storageOf(string(object(value).transcript) ?? '');
  return sessionId === undefined ? value : { ...value, transcript: file, sessionId };
}

function itemsIn(value: unknown, levels: number): number {
  if (typeof value !== 'object' || value === null) return 0;
  let count = Array.isArray(value) ? value.length : 0;
  if (levels > 0) for (const part of Object.values(value)) count += itemsIn(part, levels - 1);
  return count;
}

/** JSON indented for that depth. Wrapping the value in lists and cutting them off is faster than indenting each line. */
function jsonText(value: unknown, depth = 0): string {
  let nested = value;
  for (let level = 0; level < depth; level++) nested = [nested];
  const json = maskedJson(nested, 2, (part) => (isCoded(part) ? inEnglish(part) : withDatabasePath(part)));
  return json.slice(depth * (depth + 3), json.length - depth * (depth + 1)).replace(/[^\0-~]+/g, escaped);
}

function escaped(text: string): string {
  return text.replace(UNSAFE_IN_JSON, (character) =>
    character
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join(''),
  );
}

export function indented(lines: readonly string[], by = 2): string[] {
  return lines.map((line) => (line === '' ? line : ' '.repeat(by) + line));
}

/** Joins blocks of lines with a blank line, leaving out the empty ones. */
export function paragraphs(blocks: readonly (readonly string[])[]): string[] {
  return blocks.filter((block) => block.length > 0).flatMap((block, at) => (at > 0 ? ['', ...block] : block));
}
