import MarkdownIt from 'markdown-it';
import { escapeRegExp } from '../regexp';
import { masked } from '../secrets';
import { detached } from '../words';

const { unescapeAll } = new MarkdownIt().utils;
const TAG = /<\/?[a-z][^<>]{0,200}>/gi;

const ESCAPE = /\\+(?:u([\da-f]{4})|([nrt])|(?=["'/]))/gi;
/** What tools put before a line: its number, or a file's name and the number. */
const LINE_PREFIX = /^(?: {0,8}\d{1,9}[\t→:|-]|[^\s:]{1,300}[:-]\d{1,9}[:-]|[^\s:]{1,300}\.\w{1,8}:)/gm;
const PART =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}])[\p{L}\p{N}\p{M}])+/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]/u;
const BETWEEN = String.raw`[^\p{L}\p{N}]`;
const CONTEXT_LENGTH = 80;

function normalized(text: string): string {
  if (!/[^\0-~]/.test(text)) return text;
  return text.normalize('NFKC').replace(/\p{Default_Ignorable_Code_Point}/gu, '');
}

/** The text as it is, and without escapes, line prefixes and markup. A phrase may match any of these. */
function spellingsOf(text: string): Set<string> {
  const unescaped = text.replace(ESCAPE, (_, code: string | undefined, letter: string | undefined) =>
    code ? String.fromCharCode(parseInt(code, 16)) : letter === undefined ? '' : letter === 't' ? '\t' : '\n',
  );
  const bare = unescaped.replace(LINE_PREFIX, '');
  const read = /[<&]/.test(bare) ? unescapeAll(bare.replace(TAG, '')) : bare;
  return new Set([...new Set([text, unescaped, bare, read])].map(normalized));
}

/** Some exact words, to be found whatever their case, quotation marks, white space, escapes and line prefixes. */
export class Phrase {
  readonly #pattern: RegExp;

  constructor(text: string) {
    const sources = [...spellingsOf(text.trim())].flatMap((spelling) => {
      const parts = spelling.match(PART) ?? [];
      const joined = parts.map((part, at) => {
        const isTight = UNSPACED.test(part) || UNSPACED.test(parts[at - 1] ?? '');
        return at === 0 ? part : `${BETWEEN}${isTight ? '*' : '+'}${part}`;
      });
      // Words may be cut short by a selection, but KIWI-7 is not KIWI-77.
      return joined.length > 0
        ? joined.join('').replace(/^\d/, '(?<!\\d)$&').replace(/\d$/, '$&(?!\\d)')
        : [];
    });
    const literal = escapeRegExp(normalized(text.trim()));
    this.#pattern = new RegExp(sources.length > 0 ? sources.join('|') : literal || '(?!)', 'iu');
  }

  /** The first match with some words around it, or undefined. */
  findIn(text: string): string | undefined {
    for (const spelling of spellingsOf(text)) {
      const match = this.#pattern.exec(spelling);
      if (!match) continue;
      const start = Math.max(0, match.index - CONTEXT_LENGTH);
      const end = match.index + match[0].length + CONTEXT_LENGTH;
      const excerpt = masked(spelling).slice(start, end).replace(/\s+/g, ' ').trim();
      return detached(`${start > 0 ? '…' : ''}${excerpt}${end < spelling.length ? '…' : ''}`);
    }
    return undefined;
  }
}
