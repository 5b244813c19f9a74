// How much of a line belongs to one of its links. When that is unclear, only the link is removed.
import { haltOf } from '../language/halting';
import type { StoreLink } from '../memory/links';
import {
  SUMMARY_START,
  JOINER,
  LABEL_END,
  LINE_START,
  MAX_LABEL_WORDS,
  POINTER,
  POINTER_TAIL,
  wordCount,
  type TextRange,
} from '../memory/listing-syntax';

const ANY_LINK = /\[[^[\]]{0,300}\]\([^()]{1,400}\)/g;
/** The punctuation between two listings. A comma does not count, because sentences contain commas too. */
const LISTING_BREAK = /[;.!?]\s+|\s[·•|/]\s+|[；。]/g;
const LAST_COMMA = /(?:,\s+|[、，])$/g;
const SENTENCE_END = /[.;!?](?:\s+|$)|[。；]/g;
const CLAUSE_END = /^\s*(?:[.;)。；]|$)/;

/** A line of an index, with all of its links into the store. */
export interface LinkedLine {
  readonly text: string;
  readonly links: readonly StoreLink[];
  /** The line continues a sentence from the line above, so its first words are not a label. */
  readonly isWrapped: boolean;
}

interface LinkPlace extends LinkedLine {
  /** The line without its marker, or the table cell. */
  readonly room: TextRange;
  readonly own: TextRange;
  readonly previous: TextRange | undefined;
  readonly next: TextRange | undefined;
  /** The text back to the previous link, and on to the next. */
  readonly lead: string;
  readonly tail: string;
  readonly isLoneInRow: boolean;
}

/**
 * The ranges to remove from a line, in order, so that it no longer has `link`. They may leave only
 * a list marker. The result is empty for a plain file name that its sentence needs.
 */
export function cutsFor(line: LinkedLine, link: StoreLink): TextRange[] {
  const place = placeOf(line, link);
  if (place.isLoneInRow) return [{ start: 0, end: line.text.length }];
  const cut =
    fromSeries(place) ?? asAside(place) ?? asPointer(place) ?? asListing(place) ?? asCitation(place);
  return cut && cut.start <= link.start && cut.end >= link.end ? [cut] : keepingWords(line.text, link);
}

/** The words that sum up a link's file, and where the dash before them starts. */
export function summaryRangeOf(
  line: LinkedLine,
  link: StoreLink,
): (TextRange & { readonly dash: number }) | undefined {
  const place = placeOf(line, link);
  const { text, own, tail } = place;
  if (place.isLoneInRow) {
    const cell = text.indexOf('|', own.end) + 1;
    if (cell === 0 || !/^\s*[^\s|]/.test(text.slice(cell))) return undefined;
    const words = cellAround(text, { start: cell, end: cell });
    return { ...words, dash: words.start };
  }
  const opening = SUMMARY_START.exec(tail)?.[0];
  const end = endOfListing(place)?.start;
  if (opening === undefined || end === undefined) return undefined;
  const start = own.end + opening.length + tail.slice(opening.length).search(/\S|$/);
  return start < end ? { dash: own.end + opening.search(/[^)*_]/), start, end } : undefined;
}

export function markerLength(text: string): number {
  return LINE_START.exec(text)?.[0].length ?? 0;
}

function placeOf(line: LinkedLine, link: StoreLink): LinkPlace {
  const { text, links } = line;
  const others = [...links, ...matchesIn(text, ANY_LINK, { start: 0, end: text.length })]
    .filter(({ start, end }) => end <= link.start || start >= link.end)
    .map((other) => withEmphasis(text, other))
    .sort((a, b) => a.start - b.start);
  const isRow = text.trimStart().startsWith('|');
  const room = isRow ? cellAround(text, link) : { start: markerLength(text), end: text.length };
  const inRoom = others.filter(({ start, end }) => start >= room.start && end <= room.end);
  const own = withEmphasis(text, link);
  const previous = inRoom.findLast(({ start }) => start < link.start);
  const next = inRoom.find(({ start }) => start > link.start);
  const lead = text.slice(previous?.end ?? room.start, own.start);
  const tail = text.slice(own.end, next?.start ?? room.end);
  return { ...line, room, own, previous, next, lead, tail, isLoneInRow: isRow && others.length === 0 };
}

/** `[a], [b] and [c]`: the words around them belong to all. */
function fromSeries({ own, previous, next, lead, tail }: LinkPlace): TextRange | undefined {
  if (previous && JOINER.test(lead)) return { start: previous.end, end: own.end };
  return next && JOINER.test(tail) ? { start: own.start, end: next.start } : undefined;
}

/** `A note (see [a])`, but not `Label (a.md): summary`. */
function asAside({ own, previous, lead, tail }: LinkPlace): TextRange | undefined {
  const open = / ?\(([^()[\]]{0,40})$/.exec(lead);
  const closing = POINTER_TAIL.exec(tail)?.[0].length ?? 0;
  if (!open || (open.index === 0 && !previous) || tail[closing] !== ')') return undefined;
  const [aside, words = ''] = open;
  if (words.trim() !== '' && POINTER.exec(words)?.index !== 0) return undefined;
  if (!previous && SUMMARY_START.test(tail) && isLabel(lead)) return undefined;
  return { start: own.start - aside.length, end: own.end + closing + 1 };
}

/** `see [a] for more`: a clause that is only there to point at the file. */
function asPointer({ own, previous, next, lead, tail, isWrapped }: LinkPlace): TextRange | undefined {
  const pointer = POINTER.exec(lead);
  const closing = POINTER_TAIL.exec(tail)?.[0];
  if (!pointer || closing === undefined || pointer[0].startsWith('(')) return undefined;
  const [start, end] = [own.start - pointer[0].length, own.end + closing.length];
  const rest = tail.slice(closing.length);
  if (next && rest.trim() === '') return undefined;
  if (pointer.index === 0 && !previous) {
    return isWrapped ? undefined : { start, end: end + rest.search(/[^\s.;,!?。；]|$/) };
  }
  // `Details: see [a]` is a listing with a label.
  const label = lead.slice(0, pointer.index + 1);
  const isLabelled = !previous && !isWrapped && label.endsWith(':') && isLabel(label) && !haltOf(label);
  return isLabelled ? undefined : { start, end };
}

/** `[a] — summary` or `Label: [a]`, alone on its line or beside the listings of other files. */
function asListing(place: LinkPlace): TextRange | undefined {
  const { text, room, own, previous, next, lead, tail, isWrapped } = place;
  const hasSummary = SUMMARY_START.test(tail);
  const closing = endOfListing(place);
  if (!closing) return undefined;
  if (!previous && opensListing(place) && (!isWrapped || (lead === '' && hasSummary))) {
    // A label heads the whole line, unless the next link has one of its own.
    const sharesLabel = next && LABEL_END.test(lead) && closing.end === next.start;
    return { start: sharesLabel ? own.start : room.start, end: closing.end };
  }
  const before = { start: own.start - lead.length, end: own.start };
  const [comma] = previous && hasSummary ? matchesIn(text, LAST_COMMA, before) : [];
  const opening = comma ?? matchesIn(text, LISTING_BREAK, before).at(-1);
  if (!opening) return undefined;
  const label = text.slice(opening.end, own.start);
  const isOwnLabel = previous && isLabel(label) && !/[,、，]/.test(label) && !haltOf(label);
  const isListing = (label === '' || isOwnLabel) && (hasSummary || CLAUSE_END.test(tail));
  return isListing ? { start: opening.start, end: closing.start } : undefined;
}

function opensListing({ lead, tail }: LinkPlace): boolean {
  if (wordCount(lead) === 0) return true;
  const standsAlone = SUMMARY_START.test(tail) || CLAUSE_END.test(tail);
  if (!standsAlone || !isShort(lead)) return false;
  // `Never run [the importer](a.md).` is a sentence, however short.
  return isLabel(lead) || !haltOf(`${lead}files`);
}

/** `A long note: [a]`: only the link is removed, with the punctuation before it. */
function asCitation({ own, lead, tail }: LinkPlace): TextRange | undefined {
  const mark = /\s?(?:[—–:：→]|->|\s-+)\s*$/.exec(lead);
  return mark && CLAUSE_END.test(tail) ? { start: own.start - mark[0].length, end: own.end } : undefined;
}

/** `Tests, CI: ` and `Tests (` are one label each, despite their punctuation. */
function isLabel(lead: string): boolean {
  return (LABEL_END.test(lead) || lead.endsWith('(')) && isShort(lead);
}

function isShort(lead: string): boolean {
  return wordCount(lead) <= MAX_LABEL_WORDS && lead.search(SENTENCE_END) < 0;
}

/**
 * The punctuation that ends a listing: a summary runs up to the next link's listing, any other to its full stop.
 * Undefined if the next link is in the same sentence.
 */
function endOfListing({ text, room, own, next, tail }: LinkPlace): TextRange | undefined {
  const rest = { start: own.end, end: own.end + tail.length };
  const [stop] = SUMMARY_START.test(tail) ? [] : matchesIn(text, SENTENCE_END, rest);
  if (stop || !next) return stop ?? { start: room.end, end: room.end };
  const [beforeNext] = matchesIn(text, new RegExp(`${LAST_COMMA.source}|\\s(?=\\([^()]*$)`, 'g'), rest);
  return beforeNext ?? matchesIn(text, LISTING_BREAK, rest).at(-1);
}

/** In the middle of a note, a link turns into the words that it showed. */
export function keepingWords(text: string, { form, start, end }: StoreLink): TextRange[] {
  if (form === 'plain') return [];
  const source = text.slice(start, end);
  const [from, to] =
    form === 'wiki'
      ? [Math.max(2, source.indexOf('|') + 1), source.length - 2]
      : [1, source.lastIndexOf('](')];
  return [
    { start, end: start + from },
    { start: start + to, end },
  ];
}

function cellAround(text: string, link: TextRange): TextRange {
  const start = text.lastIndexOf('|', link.start) + 1;
  const bar = text.indexOf('|', link.end);
  const cell = text.slice(start, bar < 0 ? undefined : bar);
  return { start: start + cell.search(/\S/), end: start + cell.trimEnd().length };
}

function withEmphasis(text: string, { start, end }: TextRange): TextRange {
  while (/[*_`]/.test(text[end] ?? '') && text[start - 1] === text[end]) [start, end] = [start - 1, end + 1];
  return { start, end };
}

function matchesIn(text: string, pattern: RegExp, { start, end }: TextRange): TextRange[] {
  return [...text.slice(start, end).matchAll(pattern)].map(({ index, 0: match }) => ({
    start: start + index,
    end: start + index + match.length,
  }));
}
