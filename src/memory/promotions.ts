// OpenClaw's dreaming copies text into MEMORY.md, with a marker line above it and a citation after it. Neither is part
// of the statement.

const MARKER = /^<!-- openclaw-memory-(?:promotion|lineage):[^\s<>]{1,400} -->\s*$/;
const CITATION =
  / (?:Source: (\S{1,400})#L(\d+)(?:-L\d+)?(?= <!--|$)|\[score=[\w.= ]{1,100} source=(\S{1,400}):(\d+)-\d+\])(?: <!-- (?:trigger|importance|project): [^<>]{0,400} -->)*$/;
const OPENS_BLOCK = /^- (?:#{1,6} |```|~~~)/;
/** What precedes a message that was copied from a transcript. */
const TURN_REFERENCE = /^\[[^\s\]]{1,400}#L\d+\] /;
const ELLIPSIS = /(?:\.\.\.|…)$/;
/** Shorter text may be in a copy by chance. */
const MIN_QUOTED_LENGTH = 20;

/** Where a statement was copied from. */
export interface Citation {
  /** Relative to the store. */
  readonly file: string;
  readonly line: number;
}

export function isPromotionMarker(line: string): boolean {
  return MARKER.test(line);
}

/** Blanks a marker, and keeps a copy that starts with a heading or a fence from being read as one. */
export function forParsing(line: string): string {
  if (isPromotionMarker(line)) return '';
  return OPENS_BLOCK.test(line) && CITATION.test(line) ? line.replace(OPENS_BLOCK, '- ') : line;
}

/** Separates the text of a list item from its citation, if it has one. */
export function withoutCitation(item: string): { text: string; citation?: Citation } {
  const found = CITATION.exec(item);
  if (!found) return { text: item };
  const citation = { file: found[1] ?? found[3] ?? '', line: Number(found[2] ?? found[4]) };
  return { text: item.slice(0, found.index).replace(TURN_REFERENCE, ''), citation };
}

/** Whether a promoted text holds a line of a statement. It may add a heading, join several lines, and be cut short. */
export function isQuotedIn(promoted: string, statement: string): boolean {
  const copy = singleSpaced(promoted);
  return statement.split('\n').some((text) => quotedRangeIn(copy, text));
}

/** Where a promoted text, with single spaces, holds one line of a statement. */
export function quotedRangeIn(promoted: string, text: string): { start: number; end: number } | undefined {
  const [copy, line] = [promoted.replace(ELLIPSIS, ''), singleSpaced(text).replace(ELLIPSIS, '')];
  if (line.length < MIN_QUOTED_LENGTH)
    return line !== '' && (copy === line || copy.endsWith(`: ${line}`))
      ? { start: copy.length - line.length, end: promoted.length }
      : undefined;
  const opening = line.slice(0, MIN_QUOTED_LENGTH);
  for (let start = -1; (start = copy.indexOf(opening, start + 1)) >= 0;) {
    const rest = copy.slice(start);
    if (line.startsWith(rest)) return { start, end: promoted.length };
    if (rest.startsWith(line) && !/[\p{L}\p{N}]/u.test(rest.charAt(line.length)))
      return { start, end: start + line.length };
  }
  return undefined;
}

export function singleSpaced(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
