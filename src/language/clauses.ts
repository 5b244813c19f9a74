import { foldedTextsOf } from './detect';
import { phrasesIn } from './languages/phrases';

export interface Clause {
  readonly start: number;
  readonly end: number;
  /** Its words, without any aside in parentheses. */
  readonly text: string;
  readonly role: 'main' | 'aside' | 'reason';
}

const ASIDE = /(?<![\w\]])[(（][^()（）]{1,300}[)）]/g;
const DIVIDER = /[;；：|—→⇒]|:(?=[\s*])|\s(?:--?|–|=>|->)\s/g;

/** Cuts a sentence at strong punctuation and before reasons and consequences. Commas do not cut. */
export function clausesOf(sentence: string): Clause[] {
  const outer = sentence.replace(ASIDE, (aside) => ' '.repeat(aside.length));
  const asides = [...sentence.matchAll(ASIDE)].flatMap(({ 0: aside, index }) =>
    divide(aside.slice(1, -1), index + 1, 'aside'),
  );
  return [...divide(outer, 0, 'main'), ...asides];
}

interface Cut {
  readonly start: number;
  readonly end: number;
  readonly opensReason: boolean;
}

function divide(text: string, offset: number, role: Clause['role']): Clause[] {
  const last = { start: text.length, end: text.length, opensReason: false };
  const clauses: Clause[] = [];
  let from: Cut = { start: 0, end: 0, opensReason: false };
  for (const cut of [...cutsIn(text), last]) {
    if (cut.start < from.end) continue;
    const words = text.slice(from.end, cut.start);
    if (/\p{L}/u.test(words)) {
      const [start, end] = [offset + from.end, offset + cut.start];
      clauses.push({ start, end, text: words, role: from.opensReason ? 'reason' : role });
    }
    from = cut;
  }
  return clauses;
}

function cutsIn(text: string): Cut[] {
  const cutOf = ({ 0: words, index }: RegExpExecArray, opensReason = false): Cut => ({
    start: index,
    end: index + words.length,
    opensReason,
  });
  const cuts = [...text.matchAll(DIVIDER)].map((match) => cutOf(match));
  // `fold` would shift the offsets, and so would the lower case of İ.
  const lowered = text.replaceAll('İ', 'I').toLowerCase();
  const bare = lowered.replace(/[à-öø-ÿё]/g, (letter) => letter.normalize('NFD').charAt(0));
  for (const { language } of foldedTextsOf(text)) {
    for (const match of phrasesIn(bare, language, language.consequence)) cuts.push(cutOf(match));
    for (const match of phrasesIn(bare, language, language.reason)) {
      // A sentence that opens with its reason has its order further on.
      if (/\p{L}/u.test(bare.slice(Math.max(0, match.index - 20), match.index)))
        cuts.push(cutOf(match, true));
    }
  }
  return cuts.sort((a, b) => a.start - b.start);
}
