// Memory, transcripts and file names are hostile. They reach the terminal only through this file.
import { styleText } from 'node:util';
import { visible } from '../audit/summary';
import { masked, maskedJson } from '../language/secrets';

/** One style at a time: given a list, Node 20 colours a pipe too. */
export type Style = Extract<Parameters<typeof styleText>[0], string>;

/** JSON escapes only the first 32 control characters. A terminal acts on these too. */
const UNSAFE_IN_JSON = /[\u007F-\u009F\u2028\u2029\p{Cf}]/gu;

/** Text on one line, so that it cannot pose as a line of ours, with no secret and nothing that a terminal would act on. */
export function plain(text: string): string {
  return visible(masked(text).replace(/\r?\n[ \t]*|\t/g, ' '));
}

/** `plain`, in colour where the output is a terminal that wants it. */
export function paint(style: Style, text: string): string {
  return styleText(style, plain(text));
}

export function jsonText(value: unknown): string {
  return maskedJson(value, 2).replace(UNSAFE_IN_JSON, (character) =>
    character
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join(''),
  );
}

export function indented(lines: readonly string[], by = 2): string[] {
  return lines.map((line) => (line === '' ? line : ' '.repeat(by) + line));
}

/** Joins blocks of lines with a blank line, leaving out the empty ones. */
export function paragraphs(blocks: readonly (readonly string[])[]): string[] {
  return blocks.filter((block) => block.length > 0).flatMap((block, at) => (at > 0 ? ['', ...block] : block));
}
