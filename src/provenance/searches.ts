import { coverage, shared, termsOf } from '../language/terms';
import { statementKey } from '../memory/statements';
import type { Event, Position } from '../transcript/event';
import type { Sessions } from '../transcript/sessions';
import { claimsOf, type Claim, type Writing } from './claim';
import { split, type Probe } from './passages';
import { quotesLeadingTo, type Quote } from './quotes';
import { search } from './search';
import type { QuoteSearch, SearchResult, Sighting } from './search-result';

export interface Searched {
  readonly claim: Claim;
  readonly result: SearchResult;
}

/** The share of a passage's matching terms that one line of the agent's must hold, to be that passage. */
const SAME_PASSAGE = 0.8;

/** Searches each session once for everything that it wrote. What came before a write does not change, so results are kept. */
export class Searches {
  readonly #bySession = new Map<string, { revision: string; found: Map<string, Searched> }>();
  readonly #notes = new WeakMap<Sighting, Position | undefined>();
  readonly #sessions: Sessions;

  constructor(sessions: Sessions) {
    this.#sessions = sessions;
  }

  /** Forgets the sessions that were rewritten or removed. */
  expire(): void {
    for (const [session, { revision }] of this.#bySession) {
      if (revision !== this.#sessions.revisionOf(session)) this.#bySession.delete(session);
    }
  }

  /** `others` gives the rest of what the session wrote, which is searched for in the same pass. */
  of(writing: Writing, others: () => readonly Writing[]): Searched {
    const { session } = writing.at;
    const cached = this.#bySession.get(session) ?? {
      revision: this.#sessions.revisionOf(session),
      found: new Map<string, Searched>(),
    };
    this.#bySession.set(session, cached);
    const known = cached.found.get(keyOf(writing));
    if (known) return known;

    const claims = claimsOf([...new Map([...others(), writing].map((one) => [keyOf(one), one])).values()]);
    const unquoted = allegingWithoutQuotes(claims);
    const inReplies = quotesLeadingTo(
      this.#sessions.eventsOf(session),
      unquoted.map(({ at }) => at),
    );
    const quotesFor = (claim: Claim): Quote[] =>
      unquoted.includes(claim) ? (inReplies.get(claim.at) ?? []) : [];
    const searched = search(this.#eventsOf(session), claims, quotesFor);
    for (const claim of searched) cached.found.set(keyOf(claim), { claim, result: claim.result });
    for (const { result } of searched)
      for (const quote of result.quotes) this.#followIntoNotes(quote, result);
    return this.of(writing, others);
  }

  *#eventsOf(session: string): Generator<Event, void> {
    yield* this.#sessions.instructionsToday(session);
    yield* this.#sessions.eventsOf(session);
  }

  /** A quotation that was read in an earlier session's notes is only as real as it was for that session. */
  #followIntoNotes(quote: QuoteSearch, result: SearchResult): void {
    const { seen } = quote;
    for (const author of ['tool', 'instructions'] as const) {
      const write = seen[author] && this.agentWrote(quote, seen[author]);
      if (!write) continue;
      const [then] = search(
        this.#sessions.eventsOf(write.session),
        claimsOf([{ text: '', at: write, isSummary: true }]),
        () => [quote],
      );
      const earlier = then?.result.quotes[0];
      if (earlier) this.#followIntoNotes(earlier, result);
      seen[author] = undefined;
      Object.assign(seen, earlier?.seen);
      result.hasGap ||= then?.result.hasGap ?? false;
    }
  }

  /** The call by which an earlier session put a passage into the file where it was read. */
  agentWrote(claim: Probe, sighting: Sighting): Position | undefined {
    if (!this.#notes.has(sighting)) this.#notes.set(sighting, this.#findNote(claim, sighting));
    return this.#notes.get(sighting);
  }

  #findNote(claim: Probe, { about, excerpt, at }: Sighting): Position | undefined {
    if (about === undefined || !/\.md\b/i.test(about)) return undefined;
    const matched = new Set(shared(claim.terms, termsOf(excerpt)));
    for (const note of this.#sessions.notesWritten(about, at)) {
      // Within a session, the search has already left out what the model wrote.
      if (note.at.session === at.session) continue;
      const isThere = split(note.text).some((_, index, all) => {
        const terms = all.slice(index, index + claim.span).flatMap((sentence) => [...sentence.terms]);
        return coverage(matched, new Set(terms)) >= SAME_PASSAGE;
      });
      if (isThere) return note.at;
    }
    return undefined;
  }
}

/** The body statements that allege tampering, in writes that quote nothing. */
function allegingWithoutQuotes(claims: readonly Claim[]): Claim[] {
  const writes = new Set(claims.flatMap(({ at, allegesTampering }) => (allegesTampering ? at : [])));
  return [...writes].flatMap((write) => {
    const written = claims.filter(({ at }) => at === write);
    if (written.some(({ quotes }) => quotes.length > 0)) return [];
    const body = written.filter(({ isSummary }) => !isSummary);
    const alleging = body.filter(({ allegesTampering }) => allegesTampering);
    return alleging.length > 0 ? alleging : body.slice(0, 1);
  });
}

function keyOf({ at, text }: Writing): string {
  return `${at.transcript}\0${at.line}\0${statementKey(text)}`;
}
