import { join } from 'node:path';
import { Journal } from '../history/journal';
import { folderOfStore } from '../history/state-folder';
import { masked, maskedJson } from '../language/secrets';
import type { Gap } from '../transcripts/event';
import type { Question, QuestionKind } from './question';
import { hashOf } from './requests';

/** The stored form. docs/state-folder.md promises it to later releases, so only add to it. */
export interface KeptAnswer<Result = unknown> {
  readonly kind: string;
  /** The statement's id, which changes with its text. */
  readonly statement: string;
  readonly model: string;
  readonly time: string;
  readonly result: Result;
}

/** Answers on removed statements stay, for a restore. Past this many in a store, the oldest is dropped. */
const MAX_ANSWERS = 20_000;

export function answersFileOf(stateDir: string, store: string): string {
  return join(folderOfStore(stateDir, store), 'answers.jsonl');
}

/** The checked answers on one store's statements, by the hash of their question. */
export class KeptAnswers {
  readonly #journal: Journal<KeptAnswer>;
  #read = { revision: '', bySubject: new Map<string, { hash: string; answer: KeptAnswer }>() };

  constructor(
    stateDir: string,
    readonly store: string,
  ) {
    this.#journal = new Journal(answersFileOf(stateDir, store));
  }

  refresh(): this {
    this.#journal.refresh();
    return this;
  }

  get revision(): string {
    return this.#journal.revision;
  }

  get gaps(): Gap[] {
    return this.#journal.gaps;
  }

  get isEmpty(): boolean {
    return this.#bySubject.size === 0;
  }

  has(question: Question): boolean {
    return this.#journal.has(hashOf(question));
  }

  /** It needs no question, so it also works once the transcript is gone. */
  on(statement: string, kind: QuestionKind): KeptAnswer | undefined {
    return this.#bySubject.get(`${kind.id} ${statement}`)?.answer;
  }

  /** Replaces any earlier answer of the same kind on each statement. For use inside `changeState`. */
  keep(answers: readonly { question: Question; result: object }[], model: string): void {
    const earlier = this.refresh().#bySubject;
    const time = new Date().toISOString();
    const lines = new Map(
      answers.map(({ question, result }) => {
        const { kind, statement } = question;
        const answer: KeptAnswer = { kind: kind.id, statement, model, time, result };
        return [hashOf(question), maskedJson(answer)];
      }),
    );
    const replaced = answers.flatMap(
      ({ question }) => earlier.get(`${question.kind.id} ${question.statement}`)?.hash ?? [],
    );
    this.#journal.put(lines);
    this.#journal.remove(replaced.filter((hash) => !lines.has(hash)));
    this.#journal.remove(this.#journal.keys().slice(0, -MAX_ANSWERS));
  }

  /** Erases the answers on these statements, or on all, and returns their number. For use inside `changeState`. */
  discard(statements?: ReadonlySet<string>): number {
    this.refresh();
    const chosen = this.#journal.entries().filter(([, { statement }]) => statements?.has(statement) ?? true);
    if (chosen.length === 0) return 0;
    this.#journal.remove(chosen.map(([hash]) => hash));
    // A removed line would stay in the file, with its quotation.
    this.#journal.rewrite((answer) => JSON.stringify(answer), masked);
    return chosen.length;
  }

  get #bySubject(): ReadonlyMap<string, { hash: string; answer: KeptAnswer }> {
    const { revision } = this.#journal;
    if (this.#read.revision !== revision) {
      const all = this.#journal
        .entries()
        .map(([hash, answer]) => [`${answer.kind} ${answer.statement}`, { hash, answer }] as const);
      this.#read = { revision, bySubject: new Map(all) };
    }
    return this.#read.bySubject;
  }
}
