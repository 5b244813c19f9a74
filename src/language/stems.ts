// Gives the inflections and synonyms of a word one term.
import { isStopWord } from './detect';
import { GENERIC, SCAFFOLDING, SYNONYMS } from './vocabulary';

const HANGUL = /^\p{sc=Hangul}/u;
const KOREAN_PARTICLE = /^(.)[을를은는이가에의도로만]$/;
const KOREAN_GRAMMAR =
  /^(?:.|않.|말.|하[지고는면여세]|해[줘요서라]|있.|없.|절대|반드|금지|그[거리런래]|때문|대[한해]|위[한해]|경우|합니|입니|에[서는]|으로)$/;
/** Cutting words short matches their inflections in any language. English has its endings taken off instead. */
const STEM_LENGTH = 8;
const CYRILLIC_STEM_LENGTH = 5;

/** British and American spellings get one stem. */
function stem(word: string): string {
  return word
    .normalize('NFKD')
    .replace(/(?<=\p{sc=Latin})\p{M}/gu, '')
    .normalize('NFC')
    .replace(/['’].*/, '')
    .replace(/(?<=..)ie[sd]$/, 'y')
    .replace(/(?<=.[^su])s$/, '')
    .replace(/(?<=[aeiouy].*.)(?:ing|ed|ly)$|(?<=^us)(?:ing|ed)$/, '')
    .replace(/(?<=...[ts])ion(?:en)?$|(?<=....)ment$/, '')
    .replace(/(?<=..)e$|(?<=...)[аеиоуыэюяйь]+$/, '')
    .replace(/(?<=...[iy])z(?=$|at$)/, 's')
    .replace(/(?<=...)our$/, 'or')
    .replace(/(?<=.)([b-df-hj-np-tv-z])\1$/, '$1');
}

const list = (words: string): string[] => words.trim().split(/\s+/);
const canonical = new Map(
  SYNONYMS.map(list).flatMap((group) => group.map((word) => [stem(word), stem(group[0] ?? word)] as const)),
);
const scaffolding = new Set(list(SCAFFOLDING));

/** The stem that a word in lower case is matched by, or undefined if it says nothing about the subject. */
export function termFor(word: string): string | undefined {
  if (HANGUL.test(word)) {
    const root = KOREAN_PARTICLE.exec(word)?.[1];
    return root === undefined && KOREAN_GRAMMAR.test(word.slice(0, 2))
      ? undefined
      : (root ?? word.slice(0, 2));
  }
  if (/\d/.test(word)) return canonical.get(word) ?? word;
  if (word.length < 2 || word.length > 40 || /n['’]t$/.test(word) || scaffolding.has(word)) return undefined;
  if (isStopWord(word.replace(/['’].*/, ''))) return undefined;
  const base = stem(word);
  return (canonical.get(base) ?? base).slice(0, /^[а-яё]/.test(base) ? CYRILLIC_STEM_LENGTH : STEM_LENGTH);
}

export const GENERIC_TERMS: ReadonlySet<string | undefined> = new Set([
  ...list(GENERIC).map(termFor),
  ...list('0 1 2 3 4 5 6 7 8 9'),
]);
