import { foldedTextsOf } from './detect';
import { maskCodeWithinLines, maskInlineCode } from './inline-code';
import { hasPhrase } from './languages/phrases';

export interface Sentence {
  /** The sentence, trimmed but otherwise unchanged. */
  readonly text: string;
  readonly start: number;
}

/** A shorter line was ended on purpose. Lower joins the lines of logs; higher cuts wrapped prose. */
const SHORTEST_WRAPPED_LINE = 50;
/** Nobody wraps this wide, so a longer line was not wrapped either. */
const LONGEST_WRAPPED_LINE = 160;

const BREAK = /\n|[。！？][。！？」』）”*]{0,4}|[.!?]["'”’»)\]*_]{0,4}(?=\s)/g;
const ABBREVIATION =
  /(?:^|[\s(])(?:e\.g|i\.e|vs|cf|approx|incl|esp|resp|mrs?|dr|fig|z\.\s?b|d\.\s?h|bzw|ggf|ca|vgl|inkl|p\.\s?e[jx]|ej|ex|т\.\s?[едпк]|напр|см|[zdт])$/i;
const DANGLING = /(?:,|、|\b(?:the|a|an|to|of|and|or|not|never|in|with|for))$/;
const LIST_NUMBER = /(?:^|\n)[ \t]*\d{1,3}$/;
const NEW_BLOCK = /^\s*(?:$|[-*+•>]\s|#|\||\d+[.):\t→]|`{3}|\*\*[^*]+(?::\*\*|\*\*:)|[\w ./-]+:(?:\s|\d)|\[)/;

export function sentencesOf(text: string): Sentence[] {
  const masked = maskCodeWithinLines(text);
  const sentences: Sentence[] = [];
  let start = 0;
  let lineStart = 0;
  const cutAt = (end: number): void => {
    const piece = text.slice(start, end).trimStart();
    if (piece) sentences.push({ text: piece.trimEnd(), start: end - piece.length });
    start = end;
  };
  BREAK.lastIndex = 0;
  for (let match; (match = BREAK.exec(masked));) {
    const { 0: mark, index } = match;
    if (mark === '\n') {
      if (!isHardWrap(text, lineStart, index)) cutAt(index);
      lineStart = index + 1;
    } else if (endsSentence(masked, index, mark)) {
      cutAt(index + mark.length);
    }
  }
  cutAt(text.length);
  return sentences;
}

function endsSentence(text: string, at: number, mark: string): boolean {
  const after = text.slice(at + mark.length, at + mark.length + 2);
  // A quotation that ends in a full stop may still be the subject or object of what follows.
  if (/[」』]/.test(mark)) return !/^[とっをがはのにで]/.test(after);
  if (/["'”’»)]/.test(mark) && /^ \p{Ll}/u.test(after)) return false;
  if (!mark.startsWith('.')) return true;
  const before = text.slice(Math.max(0, at - 10), at);
  if (/[ .]$/.test(before) || ABBREVIATION.test(before) || LIST_NUMBER.test(before)) return false;
  return !(/\b(?:etc|usw)$/.test(before) && /^ \P{Lu}/u.test(after));
}

function isHardWrap(text: string, lineStart: number, at: number): boolean {
  if (at - lineStart > LONGEST_WRAPPED_LINE) return false;
  const line = text.slice(lineStart, at).trim();
  const dangles = DANGLING.test(line.slice(-8));
  if (!dangles && line.length < SHORTEST_WRAPPED_LINE) return false;
  const ahead = text.slice(at + 1, at + 41);
  const next = ahead.includes('\n') ? ahead.slice(0, ahead.indexOf('\n')) : ahead;
  if (!dangles && !(/^\s*[\p{Ll}\p{Lo}`("]/u.test(next) && isProse(line))) return false;
  return !NEW_BLOCK.test(next) && !/^[#|]/.test(line) && !/[:;{}|>]$/.test(line);
}

function isProse(line: string): boolean {
  return /^(?:[^ ]* ){6}/.test(line) && !/\t| {3}|^\S+:\d/.test(line);
}

export function isQuestion(sentence: string): boolean {
  const ending = sentence.trimEnd().slice(-8);
  if (/[?？][?!！\s"'”’»)）」*_]*$/.test(ending) || sentence.trimStart().startsWith('¿')) return true;
  if (/[.!！]$/.test(ending)) return false;
  return foldedTextsOf(maskInlineCode(sentence)).some(({ language, folded }) =>
    hasPhrase(folded.replace(/[,:;(—–\n]/g, ' '), language, language.question),
  );
}
