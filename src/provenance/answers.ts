import { ALL_SESSIONS, type Cache } from '../transcript/cache';
import type { Basis, Sessions } from '../transcript/sessions';
import { digestOf } from '../transcript/stamp';

interface Answer {
  readonly question: string;
  readonly value: unknown;
  readonly basis: Basis;
}

/** Answers that the last audit did not need may serve the next. More of them only fill the disk. */
const MAX_UNUSED = 200;

/** Keeps what was found in each session, in memory and in the cache, for as long as what it rests on holds. */
export class Answers {
  readonly #bySession = new Map<string, Map<string, Answer>>();
  readonly #unsaved = new Set<string>();
  #used = new Set<Answer>();

  constructor(
    private readonly sessions: Sessions,
    private readonly cache: Cache,
  ) {}

  /** The question must say all that `find` depends on, other than the sessions. A slot holds one answer at a time. */
  to<T>(session: string, slotName: string, questionText: string, find: () => T): T {
    // The words of a question may be those of a credential, in pieces that no longer look like one.
    const [slot, question] = [digestOf(slotName), digestOf(questionText)];
    const answers = this.#answersIn(session);
    const known = this.#current(session, slot, question);
    if (known) {
      this.sessions.reuse(known.basis);
      this.#used.add(known);
      return known.value as T;
    }
    const { value, basis } = this.sessions.noting(find);
    if (answers.delete(slot) || basis) this.#unsaved.add(session);
    if (basis) {
      const answer = { question, value, basis };
      answers.set(slot, answer);
      this.#used.add(answer);
    }
    return value;
  }

  has(session: string, slotName: string, questionText: string): boolean {
    return this.#current(session, digestOf(slotName), digestOf(questionText)) !== undefined;
  }

  /** Begins an audit, and lets go of the sessions that are gone. */
  begin(): void {
    this.save();
    this.#used = new Set();
    for (const session of this.#bySession.keys()) {
      if (session !== ALL_SESSIONS && this.sessions.sessionOf(session) === undefined)
        this.#bySession.delete(session);
    }
  }

  /** Saves, and frees the memory. What the cache did not take is lost. */
  release(): void {
    this.save();
    this.#used = new Set();
    this.#bySession.clear();
  }

  save(): void {
    for (const session of this.#unsaved) {
      const answers = this.#answersIn(session);
      const unused = [...answers].filter(([, answer]) => !this.#used.has(answer)).reverse();
      unused.forEach(([slot, { basis }], at) => {
        if (at >= MAX_UNUSED || !this.sessions.isCurrent(basis)) answers.delete(slot);
      });
      const sources = new Set([...answers.values()].flatMap(({ basis }) => basis.sources));
      // A question quotes the session, even where its answer does not.
      if (this.sessions.sessionOf(session) !== undefined) sources.add(session);
      this.cache.put('searches', session, { value: answers, sources: [...sources], holdsText: true });
    }
    this.#unsaved.clear();
  }

  #current(session: string, slot: string, question: string): Answer | undefined {
    const known = this.#answersIn(session).get(slot);
    return known?.question === question && this.sessions.isCurrent(known.basis) ? known : undefined;
  }

  #answersIn(session: string): Map<string, Answer> {
    const answers =
      this.#bySession.get(session) ??
      (this.cache.get('searches', session) as Map<string, Answer> | undefined) ??
      new Map<string, Answer>();
    this.#bySession.set(session, answers);
    return answers;
  }
}
