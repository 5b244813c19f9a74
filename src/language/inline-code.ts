/** It opens with the backtick, and looks behind only then: a pattern finds a known first character much sooner. */
const INLINE_CODE = /(`(?<!``)`{0,2})(?!`)[^]{1,400}?(?<!`)\1(?!`)/g;
const CODE_WITHIN_LINE = new RegExp(INLINE_CODE.source.replace('[^]', '[^\\n]'), 'g');

/** The text with each span of inline code made one meaningless word. Offsets stay as they were. */
export function maskInlineCode(text: string): string {
  if (!text.includes('`')) return text;
  return text.replace(INLINE_CODE, (code) => (code.includes('\n\n') ? code : 'x'.repeat(code.length)));
}

/** The same where a fence or a stray backtick must not glue lines together. */
export function maskCodeWithinLines(text: string): string {
  return text.includes('`') ? text.replace(CODE_WITHIN_LINE, (code) => 'x'.repeat(code.length)) : text;
}
