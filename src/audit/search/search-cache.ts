import type { Cache } from '../../transcripts/cache';
import type { Session } from '../../transcripts/sessions';
import { digestOf } from '../../transcripts/stamp';

interface Entry {
  readonly session: Session;
  /** By the digest of their question. */
  readonly answers: Map<string, unknown>;
  readonly used: Set<string>;
  isChanged: boolean;
}

/** Search results, by session revision and question. Each audit makes a new instance. */
export class SearchCache {
  readonly #entries = new Map<string, Entry>();

  constructor(private readonly cache: Cache) {}

  get(session: Session, question: string): unknown {
    const { answers, used } = this.#entryOf(session);
    // A question may quote a credential in pieces that no longer look like one, so only its digest is kept.
    const key = digestOf(question);
    used.add(key);
    return answers.get(key);
  }

  set(session: Session, question: string, answer: unknown): void {
    const entry = this.#entryOf(session);
    entry.answers.set(digestOf(question), answer);
    entry.isChanged = true;
  }

  /** Saves the new answers beside the old ones, so that a cancelled search loses nothing. */
  save(): void {
    for (const [key, entry] of this.#entries) if (entry.isChanged) this.#put(key, entry);
  }

  /** Saves only the answers that were used, so that text removed from a transcript leaves the cache too. */
  saveOnlyUsed(): void {
    for (const [key, entry] of this.#entries) {
      const answers = new Map([...entry.answers].filter(([question]) => entry.used.has(question)));
      if (entry.isChanged || answers.size < entry.answers.size) this.#put(key, { ...entry, answers });
    }
    this.cache.keepOnly('searches', [...this.#entries.keys()]);
  }

  /** The sessions that were asked about. */
  get sessions(): Session[] {
    return [...this.#entries.values()].map(({ session }) => session);
  }

  #put(key: string, { answers, session }: Entry): void {
    this.cache.put('searches', key, { value: answers, sources: session.files, containsText: true });
  }

  #entryOf(session: Session): Entry {
    const key = `${session.id} ${session.revision}`;
    let entry = this.#entries.get(key);
    if (!entry) {
      const answers =
        (this.cache.get('searches', key) as Entry['answers'] | undefined) ?? new Map<string, unknown>();
      this.#entries.set(key, (entry = { session, answers, used: new Set(), isChanged: false }));
    }
    return entry;
  }
}
