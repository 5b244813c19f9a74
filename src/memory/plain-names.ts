// A bare file name could also mean a file of the project, so it is a link only where it is plainly listed.
import { haltOf } from '../language/halting';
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
} from './listing-syntax';

/** How far to look on either side of a name, so that a line of many names stays linear. */
const REACH = 200;

const NOTHING_MORE = /^[*_]*\.?[ \t]*(?:$|\n(?!\p{Ll}+\s)|[;·•|；]|\(.*\)\s*$)/u;
const NEXT_LISTING = /^.*(?:[;·•|；]|\.\s)\s*/;

/** Those of a text's links and file names, given in order, that are placed like the link of an index line. */
export function listedAmong<T extends TextRange>(text: string, mentions: readonly T[]): Set<T> {
  const listed = new Set<T>();
  for (const series of seriesOf(text, mentions)) {
    const [start, end] = [series[0]?.start ?? 0, series.at(-1)?.end ?? 0];
    const before = text.slice(Math.max(0, start - REACH), start);
    if (isListed(before, text.slice(end, end + REACH), series[0] !== mentions[0])) {
      for (const mention of series) listed.add(mention);
    }
  }
  return listed;
}

/** `a.md, b.md and c.md` are listed together, or are all the subject of one sentence. */
function seriesOf<T extends TextRange>(text: string, mentions: readonly T[]): T[][] {
  const all: T[][] = [];
  for (const mention of mentions) {
    const series = all.at(-1);
    const between = text.slice(series?.at(-1)?.end, mention.start).replace(/[*_]/g, '');
    if (series && between.length < REACH && JOINER.test(between)) series.push(mention);
    else all.push([mention]);
  }
  return all;
}

function isListed(before: string, after: string, followsAnother: boolean): boolean {
  const lines = before.split('\n');
  const line = (lines.pop() ?? '').replace(LINE_START, '').replace(/[*_]+$/, '');
  const hasSummary = SUMMARY_START.test(after);
  if (POINTER.test(line)) return hasSummary || POINTER_TAIL.test(after.split('\n', 1)[0] ?? '');
  if (!hasSummary && !NOTHING_MORE.test(after)) return false;
  const isWrapped = lines.length > 0 && !followsAnother && !/[.!?:。]\s*$/.test(lines.at(-1) ?? '');
  if (isWrapped) return false;
  const lead = followsAnother || line.startsWith('|') ? line.replace(NEXT_LISTING, '') : line;
  if (!/[\p{L}\p{N}]/u.test(lead)) return true;
  const isLabel = LABEL_END.test(lead) || (lead.endsWith('(') && hasSummary);
  // `Never commit: todo.md` is a rule about the file.
  return isLabel && wordCount(lead) <= MAX_LABEL_WORDS && !haltOf(`${lead.replace(LABEL_END, '')} files`);
}
