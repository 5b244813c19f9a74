import { inEnglish, isCoded } from '../../src/language/translatable';

/** A value as the command line prints it, with each message in English. */
export function worded(value) {
  return JSON.parse(JSON.stringify(value, (_, part) => (isCoded(part) ? inEnglish(part) : part)));
}
