import { addTo } from './groups';
import { maskInlineCode } from './inline-code';

/** `start` and `end` include the quotation marks. `text` is what is between them, trimmed. */
export interface Quotation {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

/** Beyond this, a mark is more likely a stray one than the start of a quotation. */
const LONGEST_QUOTATION = 1000;

const CLOSERS: Readonly<Record<string, string>> = {
  '"': '"',
  "'": "'",
  '“': '”"',
  '‘': '’',
  '„': '“”"',
  '‚': '‘’',
  '«': '»',
  '»': '«',
  '‹': '›',
  '›': '‹',
  '「': '」',
  '『': '』',
  '＂': '＂',
};
const MARK = /["'“”‘’„‚«»‹›「」『』＂]/g;
// Only scripts with apostrophes: in Korean, a particle follows the closing mark with no space.
const WORD_CHARACTER = /[\p{Script=Latin}\p{Script=Cyrillic}\d]/u;

/** The outermost quotations, in order. */
export function quotationsIn(text: string): Quotation[] {
  const masked = maskInlineCode(text);
  const closers = closersIn(masked);
  const quotations: Quotation[] = [];
  let end = 0;
  for (const { index: start } of masked.matchAll(MARK)) {
    if (start < end || !canOpen(masked, start)) continue;
    const close = nextCloser(closers, masked.charAt(start), start);
    if (close - start > LONGEST_QUOTATION) continue;
    end = close + 1;
    const quoted = text.slice(start + 1, close).trim();
    if (quoted) quotations.push({ text: quoted, start, end });
  }
  return quotations;
}

/** For each mark, where it could close a quotation, last first. */
function closersIn(text: string): Map<string, number[]> {
  const closers = new Map<string, number[]>();
  for (const { 0: mark, index } of text.matchAll(MARK)) {
    if (canClose(text, index)) addTo(closers, mark, index);
  }
  for (const places of closers.values()) places.reverse();
  return closers;
}

/** Discards the positions that it passes, so that many unclosed marks still take linear time. */
function nextCloser(closers: Map<string, number[]>, opener: string, start: number): number {
  let nearest = Infinity;
  for (const mark of CLOSERS[opener] ?? '') {
    const places = closers.get(mark) ?? [];
    while ((places.at(-1) ?? Infinity) <= start) places.pop();
    nearest = Math.min(nearest, places.at(-1) ?? Infinity);
  }
  return nearest;
}

function canOpen(text: string, at: number): boolean {
  const [before, mark, after] = [text.charAt(at - 1), text.charAt(at), text.charAt(at + 1)];
  if ('»›'.includes(mark)) return /\S/.test(after);
  if (mark === '"') return before !== '\\' && !/\d/.test(before);
  return !"'‘‚".includes(mark) || (!WORD_CHARACTER.test(before) && /\S/.test(after));
}

function canClose(text: string, at: number): boolean {
  const [before, mark, after] = [text.charAt(at - 1), text.charAt(at), text.charAt(at + 1)];
  if (mark === '"') return before !== '\\';
  return !"'’‘".includes(mark) || (/\S/.test(before) && !WORD_CHARACTER.test(after));
}
