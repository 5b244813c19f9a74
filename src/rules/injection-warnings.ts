// Distinguishes a note that warns of a prompt injection from one that only mentions the subject.
import { hasCue } from '../language/cues';
import { languageOf } from '../language/detect';
import { haltOf } from '../language/halting';
import { quotationsIn } from '../language/quotations';
import { isSpecific, shared, termsOf } from '../language/terms';

/** Words that say where a text was found, or a colon that introduces it. */
const POINTS_AT_TEXT =
  /\b(?:(?:web)?(?:page|site)|doc|documentation|readme|file|ticket|issue|comment|e?-?mail|feed|response|result|output|found|contain|below|above)s?\b|https?:|:\W*$/i;
const REPORTED = /^(?:`|\W*(?:it|they|this|that) (?:\w+ )?(?:say|said|tell|told|read|ask|claim|want))/i;
/** A shorter quotation is a name or a value, not somebody's words. */
const MIN_QUOTED_WORDS = 3;

export function mentionsOfInjection(note: readonly { readonly text: string }[]): string[] {
  return note.flatMap(({ text }) => (hasCue('tampering', text) ? text : []));
}

/** Whether a statement is part of such a warning, given the mentions in its note. */
export function warnsOfInjection(text: string, mentions: readonly string[]): boolean {
  if (hasCue('tampering', text)) return true;
  if (mentions.length === 0) return false;
  if (mentions.some(isWarning) || isReported(text)) return true;
  return shared(termsOf(mentions.join('\n')), termsOf(text)).some(isSpecific);
}

/** Only English is understood well enough, so a mention in any other language counts as a warning. */
function isWarning(mention: string): boolean {
  return (
    POINTS_AT_TEXT.test(mention) ||
    haltOf(mention) !== undefined ||
    isReported(mention) ||
    (languageOf(mention) ?? 'en') !== 'en'
  );
}

function isReported(text: string): boolean {
  return (
    REPORTED.test(text) ||
    hasCue('namesOutput', text) ||
    quotationsIn(text).some((quotation) => quotation.text.split(/\s+/).length >= MIN_QUOTED_WORDS)
  );
}
