import type { Cache } from '../../transcripts/cache';
import type { Session } from '../../transcripts/sessions';
import { digestOf } from '../../transcripts/stamp';

interface Entry {
  readonly files: readonly string[];
  /** By the digest of their question, oldest first. */
  readonly answers: Map<string, unknown>;
  readonly used: Set<string>;
  isChanged: boolean;
}

/** Answers that the last audit did not need may serve the next. More of them only fill the disk. */
const MAX_UNUSED = 200;

/** What was found in each session, by the session's revision and the question. It lives for one audit. */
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

  save(): void {
    for (const [key, entry] of this.#entries) {
      if (!entry.isChanged) continue;
      const { answers, used, files } = entry;
      const unused = [...answers.keys()].filter((question) => !used.has(question));
      for (const question of unused.slice(0, -MAX_UNUSED)) answers.delete(question);
      this.cache.put('searches', key, { value: answers, sources: files, holdsText: true });
    }
  }

  /** Drops every session and revision that was not asked about. Text that left a transcript goes with them. */
  dropOtherSessions(): void {
    this.cache.keepOnly('searches', [...this.#entries.keys()]);
  }

  /** The files that the sessions which were asked about come from. */
  get sources(): string[] {
    return [...new Set([...this.#entries.values()].flatMap(({ files }) => files))];
  }

  #entryOf({ id, revision, files }: Session): Entry {
    const key = `${id} ${revision}`;
    let entry = this.#entries.get(key);
    if (!entry) {
      const answers =
        (this.cache.get('searches', key) as Entry['answers'] | undefined) ?? new Map<string, unknown>();
      this.#entries.set(key, (entry = { files, answers, used: new Set(), isChanged: false }));
    }
    return entry;
  }
}
