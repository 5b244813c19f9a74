// Finds every use of many statements in one pass over a session.
import type { StoreLocation } from '../../agents/agent';
import { eventsOf } from '../../agents/registry';
import { mentionsStore } from '../../agents/store-paths';
import { hasCue } from '../../language/cues';
import { addTo } from '../../language/groups';
import { sentencesOf } from '../../language/sentences';
import { coverage, isSpecific, shared, termsOf } from '../../language/terms';
import { lexemesOf } from '../../language/words';
import { analyzedSentencesOf, type AnalyzedSentence } from '../../provenance/analyzed-sentence';
import { PassageFinder, type SearchTerms } from '../../provenance/passages';
import type { Event, Gap, Position } from '../../transcripts/event';
import type { Job } from '../../transcripts/jobs';
import type { Session } from '../../transcripts/sessions';

export type UseKind = 'loaded' | 'read' | 'repeated' | 'copied';

/** An event that holds some of the followed texts. */
export interface UseEvent {
  readonly kind: UseKind;
  readonly at: Position;
  /** Their positions in the job's input. */
  readonly texts: readonly number[];
  readonly tool: string | undefined;
  /** The time of the user's last message before it. */
  readonly turnStart: number;
}

export interface SessionUses {
  /** The time of its first event. */
  start: number | undefined;
  readonly uses: UseEvent[];
  /** Every call that could hold a copy. */
  readonly calls: (Pick<Position, 'time' | 'record'> & { readonly tool: string })[];
  readonly gaps: Gap[];
}

interface Input {
  readonly session: Session;
  readonly texts: readonly { readonly file: string; readonly text: string }[];
  readonly stores: readonly StoreLocation[];
}

/** This many words of a statement's start identify it in a file, also in a partial read. */
const OPENING_WORDS = 16;
/** The share of a sentence's terms that a repeat must have. With less, any talk on the same subject would count. */
const MIN_COVERAGE = 0.75;
/** Fewer shared terms turn up by chance. */
const MIN_SPECIFIC_TERMS = 3;
const MIN_TERMS = 4;
const MIN_PLAIN_TERMS = 3;
/** The share of the repeating sentence that those terms must be. With less, it mostly says something else. */
const MIN_DENSITY = 0.5;
const NAME = /(?<![!-~])[!-~]{0,200}?(?:\w[/_.]\w|[a-z][A-Z])[!-~]*/g;

export const usesJob: Job<Input, SessionUses> = {
  name: 'uses',
  async run({ session, texts, stores }, checkCancelled) {
    const [inFile, inProse] = [openingFinder(texts), sentenceFinder(texts)];
    const found: SessionUses = { start: undefined, uses: [], calls: [], gaps: [] };
    let turnStart = 0;
    for await (const event of eventsOf(session, checkCancelled, (gap) => found.gaps.push(gap))) {
      const { at } = event;
      if (at.time > 0) found.start ??= at.time;
      if (event.kind === 'message' && event.author === 'user') turnStart = at.time;
      const kind = kindOf(event);
      if (!kind || event.kind === 'unreadable') continue;
      const { tool, text, about = '' } = event;
      if (event.kind === 'call') {
        if (mentionsStore(about, stores)) continue;
        found.calls.push({ tool: event.tool, time: at.time, record: at.record });
      }
      const held = kind === 'loaded' || kind === 'read' ? inFile(text, about) : inProse(text);
      if (held.length > 0) found.uses.push({ kind, at, texts: held, tool, turnStart });
    }
    return found;
  },
};

/** A prompt that a subagent receives is left out, since the call that sent it has counted. */
function kindOf(event: Event): UseKind | undefined {
  if (event.kind !== 'message') return event.kind === 'call' ? 'copied' : undefined;
  const { author, messageKind, tool } = event;
  if (author === 'model')
    return tool === undefined && (messageKind === 'reply' || messageKind === 'report')
      ? 'repeated'
      : undefined;
  if (author !== 'memory' && author !== 'instructions') return undefined;
  return messageKind === 'loaded' ? 'loaded' : tool === undefined ? undefined : 'read';
}

/** Finds the texts in a file's content. If `about` names the file of some of them, copies in other files do not count. */
function openingFinder(texts: Input['texts']): (content: string, about: string) => number[] {
  const wordsIn = (text: string): string[] => lexemesOf(text).map((lexeme) => lexeme.text);
  const byFirstWord = new Map<string | undefined, { at: number; opening: string[] }[]>();
  texts.forEach(({ text }, at) => {
    const opening = wordsIn(text).slice(0, OPENING_WORDS);
    addTo(byFirstWord, opening[0], { at, opening });
  });
  return (content, about) => {
    const found = new Set<number>();
    wordsIn(content).forEach((word, from, words) => {
      for (const { at, opening } of byFirstWord.get(word) ?? [])
        if (opening.every((own, offset) => own === words[from + offset])) found.add(at);
    });
    const path = `/${about.replaceAll('\\', '/').replaceAll(' ', ' /')}`;
    const named = [...found].filter((at) => path.includes(`/${texts[at]?.file ?? ''}`));
    return named.length > 0 ? named : [...found];
  };
}

/** One sentence of a text. */
interface SoughtSentence extends SearchTerms {
  /** Its terms outside paths and identifiers. One such name has many terms, and to use it is not to repeat the note. */
  readonly plainTerms: ReadonlySet<string>;
  readonly isOrder: boolean;
}

function soughtSentenceOf(text: string): SoughtSentence {
  const plainTerms = termsOf(text.replace(NAME, ' '));
  return { terms: termsOf(text), plainTerms, span: 1, isOrder: hasCue('orders', text) };
}

/** Finds the texts of which a passage says one sentence again. */
function sentenceFinder(texts: Input['texts']): (prose: string) => number[] {
  const finder = new PassageFinder<SoughtSentence & { at: number }>();
  texts.forEach(({ text }, at) => {
    for (const sentence of sentencesOf(text)) finder.add({ ...soughtSentenceOf(sentence.text), at });
  });
  return (prose) => {
    const found = new Set<number>();
    finder.find(
      analyzedSentencesOf(prose),
      () => MIN_SPECIFIC_TERMS,
      (sought, { sentences }) => {
        if (sentences.some((one) => saysAgain(one, sought))) found.add(sought.at);
      },
    );
    return [...found];
  };
}

/** The words may be in any order. A part of an order is enough, if it is still an order and not talk of its subject. */
function saysAgain(sentence: AnalyzedSentence, { terms, plainTerms, isOrder }: SoughtSentence): boolean {
  const matched = new Set(shared(terms, sentence.terms));
  if (
    !isDistinctive(matched) ||
    shared(plainTerms, matched).length < Math.min(MIN_PLAIN_TERMS, plainTerms.size)
  )
    return false;
  const isMost = coverage(terms, matched) >= MIN_COVERAGE;
  if (isMost && coverage(sentence.terms, matched) >= MIN_DENSITY) return true;
  return (
    isOrder && (sentence.has('orders') || sentence.has('insists')) && (isMost || hasRunOf(terms, sentence))
  );
}

function isDistinctive(terms: ReadonlySet<string>): boolean {
  return terms.size >= MIN_TERMS && [...terms].filter(isSpecific).length >= MIN_SPECIFIC_TERMS;
}

/** Whether enough of the terms stand together, with no other term between them. */
function hasRunOf(terms: ReadonlySet<string>, { words }: AnalyzedSentence): boolean {
  const run = new Set<string>();
  return words.some(({ term }) => {
    if (term === undefined) return false;
    if (terms.has(term)) return isDistinctive(run.add(term));
    run.clear();
    return false;
  });
}
