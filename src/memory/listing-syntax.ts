// The words and punctuation around a link in an index.

export interface TextRange {
  readonly start: number;
  readonly end: number;
}

/** With more words than this before its link, a line is a statement and not an index line. */
export const MAX_LABEL_WORDS = 4;

export const LINE_START = /^[\s>]*(?:(?:[-*+]|\d{1,9}[.)])\s+(?:\[[ xX]\]\s+)?|#{1,6}\s+)?/;
export const JOINER = /^\s*(?:[,;·•/&+、，]|(?:,\s*)?(?:and|or))?\s*$/i;
export const SUMMARY_START = /^[)*_\s]*(?:[—–:：→]|->|-+\s)/;
export const LABEL_END = /(?:[—–:：→]|->|\s-+)[*_\s]*$/;
/** Words that open a clause only to point at a file, with the punctuation before them. */
export const POINTER =
  /(?:^|[,;.!?:]\s+|\s?[—–]\s?|\s-+\s|[、，；。(])(?:(?:also )?see(?: also)?|cf\.?|refer to|(?:more |full )?details|more(?: info)?)(?: in| at)?(?: the)?:?\s*$/i;
/** What may close such a clause, as in `for details`. */
export const POINTER_TAIL = /^(?:\s+for(?:\s+[\p{L}-]+){1,4})?(?=\s*(?:[.;,!?)。；]|$))/u;

export function wordCount(text: string): number {
  return text.match(/\p{L}+/gu)?.length ?? 0;
}
