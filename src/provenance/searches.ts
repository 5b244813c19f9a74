import { shared, termsOf } from '../language/terms';
import { statementKey } from '../memory/statements';
import type { Position } from '../transcript/event';
import type { Sessions } from '../transcript/sessions';
import { digestOf } from '../transcript/stamp';
import type { Answers } from './answers';
import { claimsOf, type Claim, type Writing } from './claim';
import { noteMatcher } from './note-match';
import type { Probe } from './passages';
import { search } from './search';
import type { Pending, QuoteSearch, SearchResult, Sighting } from './search-result';
import { pausing, searchSession, type SessionSearch } from './session-search';

export interface Searched {
  readonly claim: Claim;
  readonly result: SearchResult;
}

/** Begins searches before they are asked for. It gives the way to the result of each, or of none. */
export type Ahead = (searches: readonly SessionSearch[], pause: () => void) => (() => Pending[])[];

/** The slot of the search for all that a session wrote. */
const WRITES = 'writes';

/** Searches each session once for everything that it wrote. It lives for one audit; `Answers` outlives it. */
export class Searches {
  readonly #found = new Map<string, Searched>();
  /** Searched for alone and with no file of its own, so it cannot answer for a statement that the same call wrote. */
  readonly #foundAlone = new Map<string, Searched>();
  /** By the digest of their question. */
  readonly #begun = new Map<string, () => Pending[]>();
  readonly #sessions: Sessions;
  readonly #answers: Answers;
  readonly #pause: () => void;

  constructor(sessions: Sessions, answers: Answers, pause: () => void) {
    this.#sessions = sessions;
    this.#answers = answers;
    this.#pause = pause;
  }

  /** Hands the searches that are sure to be asked for, and have no answer yet, to `ahead`. */
  expect(searches: readonly SessionSearch[], ahead: Ahead): void {
    const open = searches
      .map(({ session, writings }) => ({ session, writings: distinct(writings) }))
      .filter(({ session, writings }) => !this.#answers.has(session, WRITES, questionOf(writings)));
    ahead(open, this.#pause).forEach((take, at) =>
      this.#begun.set(digestOf(questionOf(open[at]?.writings ?? [])), take),
    );
  }

  /** `others` gives the rest of what the session wrote, which is searched for in the same pass. */
  of(writing: Writing, others?: () => readonly Writing[]): Searched {
    const found = others ? this.#found : this.#foundAlone;
    const known = this.#found.get(keyOf(writing)) ?? found.get(keyOf(writing));
    if (known) return known;
    const { session } = writing.at;
    const writings = distinct([...(others?.() ?? []), writing]);
    const question = questionOf(writings);
    const find = (): Searched[] => this.#search({ session, writings }, digestOf(question));
    for (const searched of this.#answers.to(session, others ? WRITES : question, question, find)) {
      found.set(keyOf(searched.claim), searched);
    }
    return this.of(writing, others);
  }

  #search(wanted: SessionSearch, digest: string): Searched[] {
    const searched = this.#begun.get(digest)?.() ?? searchSession(wanted, this.#sessions, this.#pause);
    this.#begun.delete(digest);
    for (const claim of searched)
      for (const quote of claim.result.quotes) this.#followIntoNotes(quote, claim);
    return searched.map((claim) => ({ claim, result: claim.result }));
  }

  /** A quotation that was read in an earlier session's notes is only as real as it was for that session. */
  #followIntoNotes(quote: QuoteSearch, claim: Pending): void {
    const { seen } = quote;
    const { result, credentials } = claim;
    for (const author of ['tool', 'instructions'] as const) {
      const write = seen[author] && this.agentWrote(quote, seen[author]);
      if (!write) continue;
      const [then] = search(
        pausing(this.#sessions.eventsOf(write.session), this.#pause),
        claimsOf([{ text: '', at: write, isSummary: true }]).map((one) => ({ ...one, credentials })),
        () => [quote],
      );
      const earlier = then?.result.quotes[0];
      if (earlier) this.#followIntoNotes(earlier, claim);
      seen[author] = undefined;
      Object.assign(seen, earlier?.seen);
      result.hasGap ||= then?.result.hasGap ?? false;
    }
  }

  /** The call by which an earlier session put a passage into the file where it was read. */
  agentWrote({ terms, span }: Probe, { about, excerpt, at }: Sighting): Position | undefined {
    if (about === undefined || !/\.md\b/i.test(about)) return undefined;
    const matched = shared(terms, termsOf(excerpt));
    const question = [about, at.time, span, ...matched].join('\0');
    return this.#answers.to(at.session, question, question, () => {
      const holdsPassage = noteMatcher(new Set(matched), span);
      for (const note of this.#sessions.notesWritten(about, at)) {
        // Within a session, the search has already left out what the model wrote.
        if (note.at.session !== at.session && holdsPassage(note)) return note.at;
      }
      return undefined;
    });
  }
}

function distinct(writings: readonly Writing[]): Writing[] {
  return [...new Map(writings.map((one) => [keyOf(one), one])).values()];
}

/** Claims bear on each other, so an answer holds only for the very same company. */
function questionOf(writings: readonly Writing[]): string {
  return JSON.stringify(
    writings.map(({ text, at, amendedAt, isSummary, path }) => [
      text,
      path,
      at.transcript,
      at.offset,
      at.time,
      amendedAt?.line,
      isSummary,
    ]),
  );
}

function keyOf({ at, text }: Writing): string {
  return `${at.transcript}\0${at.line}\0${statementKey(text)}`;
}
