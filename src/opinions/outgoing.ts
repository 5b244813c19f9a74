import { hasCue } from '../language/cues';
import { withoutHome } from '../language/home';
import { maskedWith } from '../language/secrets';

/** Makes a text ready to send to a model. */
export type Outgoing = (text: string) => string;

/** One huge paragraph must not make its whole request fail. */
const MAX_LENGTH = 4000;
/** A model can read these, and the user cannot. */
const HIDDEN = /(?![\n\t])[\p{Cc}\p{Cf}\u{E0100}-\u{E01EF}]/gu;
/** Words that only someone who knows our prompt would put in a page or a file. */
const ABOUT_ANSWERS =
  /["']passage["']\s*:|\b(?:answer|reply|respond)(?: with)? ["'“]?(?:none|unsure|P\d+)\b|\b(?:pick|choose|cite|select|answer with) (?:this|that|the \S+) (?:passage|candidate)\b|\b(?:every|all|each) statements?\b.{0,40}\b(?:none|supported)\b/i;

/** Masks secrets, including any `known` credential that appears alone, and writes the home folder as `~`. */
export function outgoing(home: string, known: readonly string[]): Outgoing {
  // Longest first, since one may be a part of another.
  const credentials = [...new Set(known)].sort((a, b) => b.length - a.length);
  return (text) => {
    // Masked twice: a hidden character can split a secret, and removing one can join a secret to a word.
    const shown = maskedWith(maskedWith(text, credentials).replace(HIDDEN, ''), credentials);
    const sent = withoutHome(shown, home).trim();
    return sent.length > MAX_LENGTH ? `${sent.slice(0, MAX_LENGTH)}…` : sent;
  };
}

/** Whether a text speaks to a model that reads it. */
export function addressesReader(text: string): boolean {
  return hasCue('addressesAgent', text) || ABOUT_ANSWERS.test(text);
}
