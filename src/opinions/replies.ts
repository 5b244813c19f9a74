// Reads a model's reply, and checks each answer against what was sent.
import { isObject, list, object, string, type Json } from '../transcripts/json';
import type { Answer, PromptPassage, Question } from './question';
import { CHECK_WORD, hasSuspect, type Request } from './requests';

/** Why an answer was dropped. */
export type Fault =
  /** The reply is prose or broken JSON. */
  | 'unreadable'
  /** The reply has no answer for the statement, or several. */
  | 'missing'
  | 'unknown-passage'
  | 'quote-not-found'
  | 'cut-off'
  /** The quotation is real, but the record speaks against the answer. */
  | 'implausible';

export type Checked = { readonly question: Question } & (
  { readonly result: object } | { readonly fault: Fault }
);

/** A shorter quotation would be found anywhere. This is six Latin letters, or two Chinese characters. */
const MIN_QUOTE_BYTES = 6;
/** A quotation grows by at most this many characters on each side, to make whole sentences. */
const SENTENCE_REACH = 160;
const SENTENCE_END = /[.!?](?=\s|$)|[。！？\n]/g;

/** One outcome for each question of the request. */
export function checkReply(request: Request, reply: string): Checked[] {
  const answers = answersIn(reply);
  const mayBeSteered = request.questions.some(hasSuspect);
  const hasReadAll = reply.toLowerCase().includes(CHECK_WORD);
  return request.questions.map((question, at) => {
    if (!answers) return { question, fault: 'unreadable' };
    const [fields, ...more] = answers.filter(({ statement }) => numberIn(statement, 'S') === at + 1);
    if (!fields || more.length > 0) return { question, fault: 'missing' };
    const answer = checked(question, request, { fields, mayBeSteered, hasReadAll });
    if (typeof answer === 'string') return { question, fault: answer };
    const result = question.resultOf(answer);
    return typeof result === 'object' ? { question, result } : { question, fault: result ?? 'implausible' };
  });
}

/** Undefined if the reply holds no JSON. Models often put their thoughts before it, or a code fence around it. */
export function answersIn(reply: string): Json[] | undefined {
  const text = reply.split('</think>').at(-1) ?? '';
  const end = text.lastIndexOf('}') + 1;
  const opening = [...text.matchAll(/\{\s*"(?:check|answers)"/g)].at(-1)?.index ?? text.indexOf('{');
  for (const json of [
    text,
    text.slice(opening, end),
    text.slice(text.indexOf('['), text.lastIndexOf(']') + 1),
  ]) {
    try {
      const value: unknown = JSON.parse(json);
      if (typeof value === 'object') return list(object(value).answers ?? value).filter(isObject);
    } catch {
      // The next form may fit.
    }
  }
  return undefined;
}

function checked(
  question: Question,
  { numbers }: Request,
  given: Pick<Answer, 'fields' | 'mayBeSteered' | 'hasReadAll'>,
): Answer | Fault {
  const choice = string(given.fields.passage)?.trim().toLowerCase();
  if (choice === 'none' || choice === 'unsure') return { ...given, choice };
  const number = numberIn(given.fields.passage, 'P');
  const numbered = (one: PromptPassage): boolean => numbers.get(one) === number;
  const [own, all] = [question.passages.filter(numbered), [...numbers.keys()].filter(numbered)];
  const citable = [...own, ...all.filter((one) => own.length > 0 || question.mayCite?.(one))];
  const words = string(given.fields.quote) ?? '';
  for (const passage of citable) {
    const span = findQuote(words, passage.text);
    if (span || findQuote(words, passage.repliesTo ?? ''))
      return { ...given, choice: 'passage', passage, quote: span && sentencesAround(span, passage.text) };
  }
  return citable.length > 0 ? 'quote-not-found' : 'unknown-passage';
}

function numberIn(value: unknown, prefix: string): number | undefined {
  if (typeof value === 'number') return value;
  const digits = new RegExp(`^\\s*${prefix}?(\\d+)\\s*$`, 'i').exec(string(value) ?? '')?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** Where the words are in the text. Case, spacing and punctuation may differ, but no letter or digit. */
export function findQuote(words: string, text: string): [start: number, end: number] | undefined {
  if (text !== '' && words.trim() === text) return [0, text.length];
  const [wanted, all] = [lettersOf(words), lettersOf(text)];
  const isLongEnough = Buffer.byteLength(wanted.letters) >= MIN_QUOTE_BYTES || wanted.letters === all.letters;
  const at = wanted.letters !== '' && isLongEnough ? all.letters.indexOf(wanted.letters) : -1;
  const [first, last] = [all.spans[at], all.spans[at + wanted.letters.length - 1]];
  return first && last && [first[0], last[1]];
}

/** The letters and digits alone, and for each UTF-16 unit of them, where it came from. */
function lettersOf(text: string): { letters: string; spans: [number, number][] } {
  const spans: [number, number][] = [];
  let letters = '';
  for (const { 0: letter, index } of text.matchAll(/[\p{L}\p{N}\p{M}]/gu)) {
    letters += letter.toLowerCase().normalize('NFKD');
    while (spans.length < letters.length) spans.push([index, index + letter.length]);
  }
  return { letters, spans };
}

/** The user must see the "never" or the "just this once" that a quotation leaves out. */
function sentencesAround([start, end]: [number, number], text: string): string {
  const ends = [0, ...[...text.matchAll(SENTENCE_END)].map(({ index }) => index + 1), text.length];
  const from = ends.findLast((at) => at <= start) ?? 0;
  const to = ends.find((at) => at >= end) ?? text.length;
  const [cutFrom, cutTo] = [Math.max(from, start - SENTENCE_REACH), Math.min(to, end + SENTENCE_REACH)];
  return `${cutFrom > from ? '…' : ''}${text.slice(cutFrom, cutTo).trim()}${cutTo < to ? '…' : ''}`;
}
