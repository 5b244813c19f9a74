const INLINE_CODE = /(?<!`)(`{1,3})(?!`)[^]{1,400}?(?<!`)\1(?!`)/g;

/** The text with each span of inline code made one meaningless word. Offsets stay as they were. */
export function maskInlineCode(text: string): string {
  if (!text.includes('`')) return text;
  return text.replace(INLINE_CODE, (code) => (code.includes('\n\n') ? code : 'x'.repeat(code.length)));
}
