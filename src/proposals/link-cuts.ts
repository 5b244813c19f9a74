// How much of a line belongs to one of its links. In doubt, words stay and only the link goes.
import type { Link } from '../memory/links';

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A longer run of words before a link says something of its own. */
const MAX_LABEL_WORDS = 4;

const LINE_START = /^[\s>]*(?:(?:[-*+]|\d{1,9}[.)])\s+(?:\[[ xX]\]\s+)?|#{1,6}\s+)?/;
const ANY_LINK = /\[[^[\]]{0,300}\]\([^()]{1,400}\)/g;
const JOINER = /^\s*(?:[,;·•/&+、，]|(?:,\s*)?(?:and|or))?\s*$/i;
const CLAUSE_BREAK = /[,;.!?]\s+|\s[·•|/]\s+|[、，；。]|\s(?=\()/g;
const SENTENCE_END = /[.;!?](?:\s+|$)|[。；]|,\s+(?=(?:and|but)\s)/;
const HOOK_START = /^[)*_\s]*(?:[—–:：→]|-+\s)/;
const LABEL_END = /(?:[—–:：→]|->|\s-+)[*_\s]*$/;
const POINTING_WORDS = /^[(\s]*(?:(?:also )?see|cf|refer to|details|more)\b/i;

/**
 * The ranges to take out of a line, in order, so that it no longer has `link`.
 * `links` are all of the line's links into the store. Nothing may be left but a list marker.
 */
export function cutsFor(text: string, link: Link, links: readonly Link[]): Span[] {
  const others = [...links, ...matchesIn(text, ANY_LINK, { start: 0, end: text.length })]
    .filter(({ start, end }) => end <= link.start || start >= link.end)
    .map((other) => withEmphasis(text, other))
    .sort((a, b) => a.start - b.start);
  const isRow = text.trimStart().startsWith('|');
  if (isRow && others.length === 0) return [{ start: 0, end: text.length }];
  const room = isRow ? cellAround(text, link) : { start: markerLength(text), end: text.length };
  const inRoom = others.filter(({ start, end }) => start >= room.start && end <= room.end);
  const own = withEmphasis(text, link);
  const previous = inRoom.findLast(({ start }) => start < link.start);
  const next = inRoom.find(({ start }) => start > link.start);
  const place = { text, room, own, previous, next };
  const cut = fromSeries(place) ?? asAside(place) ?? asPointer(place);
  return cut && cut.start <= link.start && cut.end >= link.end ? [cut] : keepingWords(text, link);
}

export function markerLength(text: string): number {
  return LINE_START.exec(text)?.[0].length ?? 0;
}

interface LinkPlace {
  readonly text: string;
  /** The line without its marker, or the table cell. */
  readonly room: Span;
  readonly own: Span;
  readonly previous: Span | undefined;
  readonly next: Span | undefined;
}

/** `[a], [b] and [c]`: the words around them belong to all. */
function fromSeries({ text, own, previous, next }: LinkPlace): Span | undefined {
  const joinsPrevious = previous && JOINER.test(text.slice(previous.end, own.start));
  if (joinsPrevious) return { start: previous.end, end: own.end };
  if (next && JOINER.test(text.slice(own.end, next.start))) return { start: own.start, end: next.start };
  return undefined;
}

/** `A note (see [a])`, but not `Label (a.md): hook`. */
function asAside({ text, room, own, previous }: LinkPlace): Span | undefined {
  const open = / ?\(([^()[\]]{0,40})$/.exec(text.slice(room.start, own.start));
  if (!open || open.index === 0 || text[own.end] !== ')') return undefined;
  if (wordCount(open[1] ?? '') > 0 && !POINTING_WORDS.test(open[1] ?? '')) return undefined;
  if (!previous && HOOK_START.test(text.slice(own.end, room.end))) return undefined;
  return { start: room.start + open.index, end: own.end + 1 };
}

/** `[a] — hook`, `Label: [a]` or `see [a] for more`: a clause that is only there to point at the file. */
function asPointer(place: LinkPlace): Span | undefined {
  const { text, room, own, previous, next } = place;
  const from = previous?.end ?? room.start;
  const breaks = matchesIn(text, CLAUSE_BREAK, { start: from, end: own.start });
  const opening = !previous && isLabel(text.slice(from, own.start)) ? undefined : breaks.at(-1);
  if (previous && !opening) return undefined;
  const lead = text.slice(opening?.end ?? from, own.start);
  const tail = text.slice(own.end, next?.start ?? room.end);
  const hasHook = HOOK_START.test(tail);
  const endsClause = /^\s*(?:[.;,。]|$)/.test(tail);
  const isLabelled = LABEL_END.test(lead) || (!opening && (endsClause || wordCount(lead) === 0));
  const points = hasHook || isLabelled || POINTING_WORDS.test(lead);
  if (!points || wordCount(lead) > MAX_LABEL_WORDS) return undefined;

  const closing = endOfPointer(place, hasHook);
  if (opening) return { start: opening.start, end: closing.start };
  // A label heads the whole line, unless the next link has one of its own.
  const sharesLabel = next && LABEL_END.test(lead) && closing.end === next.start;
  return { start: sharesLabel ? own.start : room.start, end: closing.end };
}

/** `Tests, CI: ` and `Tests (` are one label each, for all their punctuation. */
function isLabel(lead: string): boolean {
  const endsLikeOne = LABEL_END.test(lead) || lead.endsWith('(');
  return endsLikeOne && wordCount(lead) <= MAX_LABEL_WORDS && !SENTENCE_END.test(lead);
}

/** The punctuation that ends a pointer. A hook runs up to the next link's clause, any other to its full stop. */
function endOfPointer({ text, room, own, next }: LinkPlace, hasHook: boolean): Span {
  const rest = { start: own.end, end: next?.start ?? room.end };
  const [stop] = hasHook ? [] : matchesIn(text, new RegExp(SENTENCE_END, 'g'), rest);
  const lastBreak = next && matchesIn(text, CLAUSE_BREAK, rest).at(-1);
  return stop ?? lastBreak ?? { start: rest.end, end: rest.end };
}

/** In the middle of a note, a link turns into the words that it showed. */
function keepingWords(text: string, { form, start, end }: Link): Span[] {
  const source = text.slice(start, end);
  if (form === 'plain') {
    const extension = start + source.lastIndexOf('.');
    return [{ start: extension, end: extension + '.md'.length }];
  }
  const [from, to] =
    form === 'wiki'
      ? [Math.max(2, source.indexOf('|') + 1), source.length - 2]
      : [1, source.lastIndexOf('](')];
  return [
    { start, end: start + from },
    { start: start + to, end },
  ];
}

function cellAround(text: string, link: Span): Span {
  const start = text.lastIndexOf('|', link.start) + 1;
  const bar = text.indexOf('|', link.end);
  const cell = text.slice(start, bar < 0 ? undefined : bar);
  return { start: start + cell.search(/\S/), end: start + cell.trimEnd().length };
}

function withEmphasis(text: string, { start, end }: Span): Span {
  while (/[*_`]/.test(text[end] ?? '') && text[start - 1] === text[end]) [start, end] = [start - 1, end + 1];
  return { start, end };
}

function matchesIn(text: string, pattern: RegExp, { start, end }: Span): Span[] {
  return [...text.slice(start, end).matchAll(pattern)].map(({ index, 0: match }) => ({
    start: start + index,
    end: start + index + match.length,
  }));
}

function wordCount(text: string): number {
  return text.match(/\p{L}+/gu)?.length ?? 0;
}
