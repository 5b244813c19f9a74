// docs/speed.md states these. Each is far above any store seen in public, and keeps a hostile store from exhausting the machine.
import { msg, type Translatable } from '../language/translatable';

export const MAX_FILE_MB = 4;
/** A line of two characters can be a statement, and cost ten kilobytes. */
const MAX_FILE_LINES = 20_000;
/** Lists inside each other. */
export const MAX_NESTING = 50;
/** The parser counts a list and its item as a level each, and a quotation as one. */
export const MAX_QUOTATION_NESTING = 2 * MAX_NESTING;
export const MAX_STORE_FILES = 10_000;
export const MAX_STORE_MB = 64;

export const TOO_LARGE = msg('over the limit of {0} MB for a memory file', MAX_FILE_MB);

/** Why a text is too long to be parsed, if it is. */
export function exceededLimit(text: string): Translatable | undefined {
  if (text.length > MAX_FILE_MB * 2 ** 20) return TOO_LARGE;
  const filled = /\S.*/g;
  for (let lines = 0; text.length > MAX_FILE_LINES && filled.test(text);) {
    if (++lines > MAX_FILE_LINES)
      return msg('over the limit of {0} lines for a memory file', MAX_FILE_LINES.toLocaleString('en'));
  }
  return undefined;
}
