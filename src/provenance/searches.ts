import { statementKey } from '../memory/statements';
import { lineKeyOf, type Position } from '../transcript/event';
import type { Sessions } from '../transcript/sessions';
import { digestOf } from '../transcript/stamp';
import type { Answers } from './answers';
import type { Claim, Writing } from './claim';
import { EarlierNotes, noteOf } from './earlier-notes';
import type { Pending, SearchResult } from './search-result';
import { searchSession, searchSummaries, type SessionSearch } from './session-search';

export interface Searched {
  readonly claim: Claim;
  readonly result: SearchResult;
}

/** Begins searches before they are asked for. It gives the way to the result of each, or of none. */
export type Ahead = (searches: readonly SessionSearch[], pause: () => void) => (() => Pending[])[];

/** The slot of the search for all that a session wrote. */
const WRITES = 'writes';
/** How many searches share a reading. Each holds its own state, and delays a cancellation. */
const MAX_SHARING = 32;

/** Searches each session once for everything that it wrote. It lives for one audit; `Answers` outlives it. */
export class Searches {
  readonly notes: EarlierNotes;
  readonly #found = new Map<string, Searched>();
  /** Searched for alone and with no file of its own, so it cannot answer for a statement that the same call wrote. */
  readonly #foundAlone = new Map<string, Searched>();
  /** By the digest of their question. */
  readonly #begun = new Map<string, () => Pending[]>();
  /** For a claim, `EarlierNotes.behind` of its whole search. It is worked out when the first of them needs a note. */
  readonly #notesNear = new Map<Claim, () => Map<string, Writing[]>>();
  readonly #sessions: Sessions;
  readonly #answers: Answers;
  readonly #pause: () => void;

  constructor(sessions: Sessions, answers: Answers, pause: () => void) {
    this.#sessions = sessions;
    this.#answers = answers;
    this.#pause = pause;
    this.notes = new EarlierNotes(sessions, answers, pause);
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
    const company = this.#answers.to(session, others ? WRITES : question, question, find);
    let notes: Map<string, Writing[]> | undefined;
    const notesNear = (): Map<string, Writing[]> => (notes ??= this.notes.behind(company));
    for (const searched of company) {
      found.set(keyOf(searched.claim), searched);
      this.#notesNear.set(searched.claim, notesNear);
    }
    return this.of(writing, others);
  }

  /** What an earlier session had for a claim when it wrote a note. Many often rest on one note, and share a reading. */
  atNote(claim: Claim, write: Position): Searched {
    const writing = noteOf(claim.text, write);
    const alike = this.#isOpen(writing) ? this.#notesNear.get(claim)?.().get(lineKeyOf(write)) : undefined;
    // Each is taken from the list for good, so a reading that fails is not tried again for it.
    const others = alike?.splice(0, MAX_SHARING - 1).filter((one) => this.#isOpen(one)) ?? [];
    const writings = distinct([...others, writing]);
    if (writings.length > 1) this.#beginTogether({ session: write.session, writings });
    return this.of(writing);
  }

  /** Whether asking for it alone would read its session. */
  #isOpen(writing: Writing): boolean {
    if (this.#found.has(keyOf(writing)) || this.#foundAlone.has(keyOf(writing))) return false;
    const question = questionOf([writing]);
    return !this.#begun.has(digestOf(question)) && !this.#answers.has(writing.at.session, question, question);
  }

  #beginTogether(wanted: SessionSearch): void {
    const sessions = this.#sessions;
    const { value, basis } = sessions.noting(() => searchSummaries(wanted, sessions, this.#pause));
    if (!basis) return;
    wanted.writings.forEach((writing, at) =>
      this.#begun.set(digestOf(questionOf([writing])), () => {
        sessions.reuse(basis);
        return value[at]?.() ?? [];
      }),
    );
  }

  #search(wanted: SessionSearch, digest: string): Searched[] {
    const searched = this.#begun.get(digest)?.() ?? searchSession(wanted, this.#sessions, this.#pause);
    this.#begun.delete(digest);
    for (const claim of searched)
      for (const quote of claim.result.quotes) this.notes.followQuote(quote, claim);
    return searched.map((claim) => ({ claim, result: claim.result }));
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
  return `${lineKeyOf(at)}\0${statementKey(text)}`;
}
