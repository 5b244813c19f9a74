// Markdown joins adjacent lines into one paragraph, but `**Port:** …` and `**Caution:** …` are separate facts.

/** An emoji may come before a label. */
const EMOJI = String.raw`(?:[\p{Extended_Pictographic}\uFE0F]{1,4}\s?)?`;
/** `**Port:**` or `**Port**:`, also with a remark in brackets before the colon. */
const BOLD_LABEL = new RegExp(
  String.raw`^${EMOJI}(\*\*|__)(?:(?!\1).){1,80}(?:[:：]\s?\1|\1(?:\s?\([^()]{1,60}\))?\s?[:：])`,
  'u',
);
/** Any other bold opening, or up to four words and a colon. A wrapped sentence can also put these first on a line. */
const POSSIBLE_LABEL = new RegExp(
  String.raw`^${EMOJI}(?:(\*\*|__)\S.{0,120}?\1|[*_]?[\p{Lu}\p{Lo}][\p{L}\p{M}\p{N}_/-]{0,30}(?: [\p{L}\p{M}\p{N}_/-]{1,30}){0,3}[*_]?(?: ?:[*_]?(?:\s|$)|：))`,
  'u',
);
/** Opens each turn of a saved conversation. */
const SPEAKER = /^(?:user|assistant): /;
const SENTENCE_END = /[.!?。！？][*_`"'”’)\s]{0,6}$/;

/** Splits a paragraph or a list item before each line that opens with its own label. */
export function splitAtLabels(text: string): string[] {
  if (!text.includes('\n')) return [text];
  const lines = text.split('\n');
  const starts = lines.flatMap((line, at) => (at === 0 || hasOwnLabel(line, lines[at - 1] ?? '') ? at : []));
  return starts
    .map((start, at) =>
      lines
        .slice(start, starts[at + 1])
        .join('\n')
        .trimEnd(),
    )
    .filter(Boolean);
}

function hasOwnLabel(line: string, above: string): boolean {
  if (BOLD_LABEL.test(line) || SPEAKER.test(line)) return true;
  if (!POSSIBLE_LABEL.test(line)) return false;
  if (above === '' || SENTENCE_END.test(above)) return true;
  // In a run of labelled lines, the values seldom end with a full stop.
  return (
    POSSIBLE_LABEL.test(above) && !/[,:：][*_\s]*$/.test(above) && /^.{1,130}?(?:[:：]|\s[—–-]\s)/.test(line)
  );
}
