import { foldedTextsOf, type FoldedText } from './detect';
import type { Cue, Phrases } from './languages/language';
import { hasPhrase, indexOfPhrase, withoutPhrases } from './languages/phrases';

export type { Cue };

/** A yes, and a "but" that withdraws it, are looked for in this many opening characters. */
const OPENING_LENGTH = 200;

export function hasCue(cue: Cue, text: string): boolean {
  if (cue === 'assents') return assents(foldedTextsOf(text.trimStart().slice(0, OPENING_LENGTH)));
  return foldedTextsOf(text).some(({ language, folded }) => {
    const rest = withoutPhrases(folded, language, language.except[cue]);
    const { distrust, stop, ban, advice } = language.halts;
    // A phrase that makes a statement halting also counts as forbidding, and as an order.
    const halts = cue === 'forbids' || cue === 'orders' ? [ban, stop, advice, distrust] : [];
    if (hasPhrase(rest, language, language.cues[cue])) return true;
    if (halts.length === 0) return false;
    const halting = withoutPhrases(rest, language, language.halts.except);
    return halts.some((phrases) => hasPhrase(halting, language, phrases));
  });
}

function assents(foldedTexts: readonly FoldedText[]): boolean {
  const opensWith = ({ language, folded }: FoldedText, phrases: Phrases = ''): boolean =>
    indexOfPhrase(folded, language, phrases) === 0;
  return (
    foldedTexts.some((foldedText) => opensWith(foldedText, foldedText.language.cues.assents)) &&
    !foldedTexts.some((foldedText) => opensWith(foldedText, foldedText.language.except.assents))
  );
}
