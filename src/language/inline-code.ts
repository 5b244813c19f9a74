/** The pattern starts with the backtick and only then looks behind, since a known first character is found faster. */
const INLINE_CODE = /(`(?<!``)`{0,2})(?!`)[^]{1,400}?(?<!`)\1(?!`)/g;
const CODE_WITHIN_LINE = new RegExp(INLINE_CODE.source.replace('[^]', '[^\\n]'), 'g');

/** The text with each span of inline code made one meaningless word. Offsets stay as they were. */
export function maskInlineCode(text: string): string {
  if (!text.includes('`')) return text;
  return text.replace(INLINE_CODE, (code) => (code.includes('\n\n') ? code : 'x'.repeat(code.length)));
}

/** Like `maskInlineCode`, but a span never crosses a line, so a fence or a stray backtick cannot join lines. */
export function maskCodeWithinLines(text: string): string {
  return text.includes('`') ? text.replace(CODE_WITHIN_LINE, (code) => 'x'.repeat(code.length)) : text;
}
