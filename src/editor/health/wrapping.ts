/** About what fits under a fix at the side bar's default width. A row of a tree cannot wrap by itself. */
const COLUMNS = 38;

const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u3000-\u303F\uFF00-\uFF60]/gu;
/** A word with the space after it, a piece of a very long word, or one character of a script without spaces. */
const PIECE = /[^\s\u3000-\u9FFF]{1,19}\s?|[^][、。」』）]?\s?/gu;

/** Breaks one line of text into lines that fit the side bar. */
export function wrapped(text: string): string[] {
  const lines: string[] = [];
  let line = '';
  for (const piece of text.match(PIECE) ?? []) {
    if ((line + piece).trimEnd().replace(WIDE, '__').length > COLUMNS) {
      lines.push(line.trimEnd());
      line = '';
    }
    line += piece;
  }
  return [...lines, line.trimEnd()];
}
