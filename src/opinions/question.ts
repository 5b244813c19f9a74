// What a model is asked. Requests, the check of quotations and kept answers are the same for every kind of question.
import type { Json } from '../transcripts/json';

export interface QuestionKind {
  /** Kept with each answer. A statement has at most one answer of each kind. */
  readonly id: string;
  /** The start of the prompt: the task, and when to answer with a passage, "none" or "unsure". */
  readonly instructions: string;
  /** Further optional fields of an answer, each with a few words on what it holds. */
  readonly fields: Readonly<Record<string, string>>;
}

/** Something that the model may point at. Its texts are ready to send: see `outgoing`. */
export interface PromptPassage {
  /** Who wrote it, and where. It must be the same on every run. */
  readonly heading: string;
  readonly text: string;
  /** The question that `text` replies to. */
  readonly repliesTo?: string | undefined;
  /** Passages are shown in this order. */
  readonly order: number;
  /** It may hold an order for the model that reads it. */
  readonly isSuspect: boolean;
}

/** An answer whose passage and quotation have been checked. */
export type Answer<P extends PromptPassage = PromptPassage> = (
  | {
      readonly choice: 'passage';
      readonly passage: P;
      /** The whole sentences of the passage that hold the quotation. Undefined if the model quoted `repliesTo`. */
      readonly quote: string | undefined;
    }
  | { readonly choice: 'none' | 'unsure' }
) & {
  /** The answer as the model gave it, unchecked. */
  readonly fields: Json;
  /** The request had a suspect passage, so the model may have followed an order. */
  readonly mayBeSteered: boolean;
  /** The reply repeats the check word. Without it, the start of the prompt may have been cut off, passages and all. */
  readonly hasReadAll: boolean;
};

export interface Question<P extends PromptPassage = PromptPassage> {
  readonly kind: QuestionKind;
  readonly store: string;
  /** The statement's id. */
  readonly statement: string;
  /** These two are ready to send. `context` says which note the statement is in, and when it was saved. */
  readonly text: string;
  readonly context: string;
  /** Questions of one group share a request. */
  readonly group: string;
  readonly passages: readonly P[];
  /** Whether the model may point at a passage that was found for another question of the request. By default it may not. */
  mayCite?(passage: P): boolean;
  /** The JSON to keep. Undefined rejects the answer, as one that the record does not bear out; `cut-off`, for want of `hasReadAll`. */
  resultOf(answer: Answer<P>): object | 'cut-off' | undefined;
}
