import type { Language, Phrases } from './language';

const LETTER = '[a-zа-я0-9_]';
const CLAUSE_START = '(?:^|[,;:!?(|—–\\n。、]|\\.(?![a-z0-9])|\\s--?(?=\\s))[\\s"\'>#¡¿«-]{0,4}';
const SIGNS: Readonly<Record<string, string>> = {
  $: '(?=\\s?(?:[,.;:!?)|—–\\n。、]|-\\s|$))',
  '~': `${LETTER}{0,20}`,
  '@': '[^\\s,;:!?]{1,40}',
  '…': '(?:[^.;!?。\\n]|\\.(?=\\w)){0,70}?',
  ' ': '\\s',
};

/** Text as phrases expect it: lower case, with no accents, emphasis, emoji or runs of white space. */
export function fold(text: string): string {
  return withoutAccents(text.toLowerCase())
    .replace(/[\uff01-\uff5e]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0))
    .replace(/[’‘´]/g, "'")
    .replace(/\*|\ufe0f|(?<!\w)_{1,2}|_{1,2}(?!\w)/g, '')
    .replace(/[\u2600-\u27bf]|[\ud83c-\ud83e][\udc00-\udfff]/g, ' ')
    .replace(/\s{2,}|[^\S ]/g, (space) => (space.includes('\n') ? '\n' : ' '))
    .trim();
}

/** People drop accents when they type fast. Hangul, kana and й must stay composed. */
function withoutAccents(text: string): string {
  return text
    .normalize('NFC')
    .replace(/[à-öø-ÿё]/g, (letter) => letter.normalize('NFD').charAt(0))
    .replaceAll('ß', 'ss');
}

/** Takes two bytes. */
const WIDE = '→';
/** V8 compiles a pattern twice, first for its interpreter, unless the first text that it meets is this long. */
const LONG_TEXT = WIDE.repeat(1000);

const compiled = new Map<Language, Map<Phrases, RegExp>>();

/** Compiled on first use: most people only ever meet one or two of the languages. */
function patternOf(language: Language, phrases: Phrases): RegExp {
  const patterns = compiled.get(language) ?? new Map<Phrases, RegExp>();
  const pattern = patterns.get(phrases) ?? compile(language, phrases);
  compiled.set(language, patterns.set(phrases, pattern));
  return pattern;
}

function compile({ script, leadIns }: Language, phrases: Phrases): RegExp {
  const spaced = script === 'latin' || script === 'cyrillic';
  const lines = linesIn(phrases);
  const opening = lines.filter((line) => line.startsWith('^')).map((line) => line.slice(1));
  const anywhere = lines.filter((line) => !line.startsWith('^'));
  // V8 would copy a group that does not capture for each repeat. Past 16 MB of code it stops optimising any pattern.
  const start = `${CLAUSE_START}(${anyOf(linesIn(leadIns))}${spaced ? '\\s' : '\\s?'}){0,3}`;
  const [before, after] = spaced ? [`(?<!${LETTER}-?)`, `(?!${LETTER})`] : ['', ''];
  const atStart = opening.length > 0 ? `${start}${anyOf(opening)}|` : '';
  const pattern = new RegExp(`(?:${atStart}${before}${anyOf(anywhere)})${after}`, 'g');
  LONG_TEXT.search(pattern);
  return pattern;
}

function linesIn(phrases: Phrases): string[] {
  return withoutAccents(phrases)
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

function anyOf(lines: readonly string[]): string {
  if (lines.length === 0) return '(?!)';
  const source = lines
    .join('|')
    .replaceAll("n't", "n'?t")
    .replace(/\((?!\?)/g, '(?:')
    .replace(/[$~@… ]/g, (sign) => SIGNS[sign] ?? sign);
  return `(?:${source})`;
}

/** The same text, held in two bytes a character. V8 compiles a pattern again for text that is held in one. */
function widened(text: string): string {
  return (WIDE + text).slice(1);
}

/** Where the first of the phrases starts in folded text, or -1. */
export function indexOfPhrase(folded: string, language: Language, phrases: Phrases): number {
  return widened(folded).search(patternOf(language, phrases));
}

export function hasPhrase(folded: string, language: Language, phrases: Phrases): boolean {
  return indexOfPhrase(folded, language, phrases) >= 0;
}

export function phrasesIn(folded: string, language: Language, phrases: Phrases): RegExpExecArray[] {
  return [...widened(folded).matchAll(patternOf(language, phrases))];
}

/** The stand-in keeps what follows from passing for the start of a clause. */
export function withoutPhrases(folded: string, language: Language, phrases: Phrases | undefined): string {
  return phrases ? widened(folded).replace(patternOf(language, phrases), '¤') : folded;
}
