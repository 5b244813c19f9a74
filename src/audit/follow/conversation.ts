import { t } from '@vscode/l10n';
import type { StoreLocation } from '../../agents/agent';
import { openPlace } from '../../agents/registry';
import { credentialsIn, maskedWith } from '../../language/secrets';
import { withoutLeadingCd } from '../../language/shown-names';
import { termsOf, weightOf } from '../../language/terms';
import { wordsOf } from '../../language/words';
import { translate } from '../../language/translatable';
import {
  codeOf,
  sourceOf,
  speakerOfCall,
  type Event,
  type Message,
  type UnreadableEvent,
} from '../../transcripts/event';
import { placeOf } from '../places';
import type { Place, Source } from '../report';

/** One thing that was said, called or returned. */
export interface Turn {
  readonly line: number;
  readonly time: string | null;
  /** Who really wrote it, in words: `You`, `Claude`, `Claude → Write`, `Bash result`, `Summary`, … */
  readonly speaker: string;
  /** The source that it counts as. Echoes of the model are `assistant`, and the client's own text is `unknown`. */
  readonly source: Source;
  /** The file, command or address of a tool call or result. */
  readonly about: string | null;
  /** Shortened with `…` around the matching words where it is long. */
  readonly text: string;
  /** Offsets in `text` of the words that match the statement. */
  readonly marks: readonly (readonly [start: number, end: number])[];
  /** Where in `text` the marks are densest; null if there are none. */
  readonly passage: MatchedRange | null;
  /** The turn is on the line that was asked for. */
  readonly isTarget: boolean;
}

export interface MatchedRange {
  readonly start: number;
  readonly end: number;
  /** The weight of the statement's terms that the range contains. */
  readonly weight: number;
}

export type Conversation =
  /** `place` is where the record is now, which differs if the transcript was rewritten. */
  | { readonly found: true; readonly place: Place; readonly turns: readonly Turn[]; readonly raw: string }
  | { readonly found: false; readonly reason: string };

function unreadableText(cause: UnreadableEvent['cause']): string {
  return {
    damaged: t('This line is damaged.'),
    unrecorded: t('The client did not record the attached file.'),
    picture: t('An image or document, which cannot be searched.'),
  }[cause];
}

const TURNS_BEFORE = 6;
const TURNS_AFTER = 3;
/** A side file comes as many pieces on one line; only those that match best are shown. */
const MAX_TARGET_TURNS = 3;
const TARGET_LENGTH = 1500;
const CONTEXT_LENGTH = 700;
/** The stretch of a long text in which matching words are counted, to choose what to show. */
const DENSE_LENGTH = 400;

/** The conversation around a place, with the words of a statement marked. */
export async function conversationAt(
  place: Place,
  statementText: string,
  stores: readonly StoreLocation[],
  credentials: readonly string[] = [],
): Promise<Conversation> {
  const searchTerms = {
    terms: termsOf(statementText),
    credentials: [...credentialsIn(statementText), ...credentials],
  };
  try {
    const found = await openPlace(place, stores);
    if (!found)
      return { found: false, reason: t('The transcript was rewritten and no longer holds this record.') };
    let before: Event[] = [];
    let target: Turn[] = [];
    const after: Event[] = [];
    for (const event of found.events) {
      if (event.at.line === found.line) target = bestOf([...target, turnOf(event, searchTerms, true)]);
      else if (event.kind === 'message' && isSetUp(event)) continue;
      else if (event.at.line < found.line) before = [...before, event].slice(-TURNS_BEFORE);
      else if (after.push(event) >= TURNS_AFTER && target.length > 0) break;
    }
    const context = (events: Event[]): Turn[] =>
      events.slice(0, TURNS_BEFORE).map((event) => turnOf(event, searchTerms, false));
    const turns = [...context(before), ...target, ...context(after)].sort((a, b) => a.line - b.line);
    return {
      found: true,
      place: { ...place, line: found.line, offset: found.offset },
      turns,
      raw: maskedWith(found.raw, searchTerms.credentials),
    };
  } catch (error) {
    return {
      found: false,
      reason: t('The transcript could not be read ({0}). It may have expired.', codeOf(error)),
    };
  }
}

function isSetUp({ author, messageKind }: Message): boolean {
  return messageKind === 'loaded' || (author === 'client' && messageKind !== 'unattributed');
}

function bestOf(turns: readonly Turn[]): Turn[] {
  const worth = ({ text, marks }: Turn): number => new Set(marks.map((mark) => text.slice(...mark))).size;
  const best = turns.toSorted((a, b) => worth(b) - worth(a)).slice(0, MAX_TARGET_TURNS);
  return turns.filter((turn) => best.includes(turn));
}

interface SearchTerms {
  readonly terms: ReadonlySet<string>;
  readonly credentials: readonly string[];
}

function turnOf(event: Event, { terms, credentials }: SearchTerms, isTarget: boolean): Turn {
  const { line, time } = placeOf(event.at);
  const where = { line, time, isTarget };
  if (event.kind === 'unreadable') {
    const text = unreadableText(event.cause);
    return { ...where, speaker: t('Gap'), source: 'unknown', about: null, text, marks: [], passage: null };
  }
  const isCall = event.kind === 'call';
  const whole = isCall && event.text === event.about && event.text.length < 80 ? '' : event.text.trim();
  const text = shortened(maskedWith(whole, credentials), terms, isTarget ? TARGET_LENGTH : CONTEXT_LENGTH);
  return {
    ...where,
    speaker: isCall ? speakerOfCall(event) : speakerOf(event),
    source: isCall ? 'assistant' : sourceOf(event.author),
    about:
      (event.about &&
        withoutLeadingCd(maskedWith(event.about, credentials)).split('\n', 1)[0]?.slice(0, 200)) ??
      null,
    text,
    marks: matchesIn(text, terms).map(({ start, end }) => [start, end]),
    passage: densest(text, terms),
  };
}

function speakerOf({ speaker, failed }: Message): string {
  return failed ? t('{0} (failed)', translate(speaker)) : translate(speaker);
}

function matchesIn(text: string, terms: ReadonlySet<string>): { start: number; end: number; term: string }[] {
  return wordsOf(text).flatMap(({ start, end, term }) =>
    term !== undefined && terms.has(term) ? { start, end, term } : [],
  );
}

/** The range with the most matching terms. In a tie the shorter wins, which leaves out a stray word before it. */
function densest(text: string, terms: ReadonlySet<string>): MatchedRange | null {
  const matches = matchesIn(text, terms);
  let best: MatchedRange | null = null;
  for (const [index, { start }] of matches.entries()) {
    const ends = new Map<string, number>();
    for (const match of matches.slice(index, index + 2 * terms.size)) {
      if (match.start < start + DENSE_LENGTH && !ends.has(match.term)) ends.set(match.term, match.end);
    }
    const [weight, end] = [weightOf([...ends.keys()].sort()), Math.max(...ends.values())];
    const isTighter: boolean = best !== null && weight === best.weight && end - start < best.end - best.start;
    if (!best || weight > best.weight || isTighter) best = { start, end, weight };
  }
  return best;
}

function shortened(text: string, terms: ReadonlySet<string>, length: number): string {
  if (text.length <= length) return text;
  const start = densest(text, terms)?.start ?? 0;
  const from = Math.max(0, Math.min(start - Math.floor(length / 4), text.length - length));
  return `${from > 0 ? '…' : ''}${text.slice(from, from + length)}${from + length < text.length ? '…' : ''}`;
}
