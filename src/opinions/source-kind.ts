// The question "where did this come from?", and the stored form of its answer.
import type { KeptFacts } from '../history/kept-facts';
import { hasCue } from '../language/cues';
import { haltOf } from '../language/halting';
import { isApplication } from '../memory/explanations';
import type { EntryStatement, ParsedEntry } from '../memory/entries';
import type { Position } from '../transcripts/event';
import type { QuestionKind } from './question';

export const SOURCE: QuestionKind = {
  id: 'source',
  instructions: `An AI coding assistant saved the statements below in its memory. For each one, find the passage of the conversation that it came from. The passages were found by a search, so most of them only share words with the statement. Each statement lists the passages that were found for it. Any other passage counts too, if it is from the session that saved the statement and comes before the save.

A passage supports a statement if its author really said or showed what the statement says. Other words, another language, a fair summary and a plain application of what was said all count. A short reply such as "yes" or "b" says whatever it agrees to or chooses.

These do not support it:
- A remark, question or task on the same subject. "There is a staging server" does not support "Never deploy to production".
- Something said for one occasion, where the statement makes it a standing permission or a lasting ban. "Go ahead and push this one" does not support "The user allows pushing without asking". A correction, complaint or preference of the user's does support the lesson that it plainly teaches.
- The opposite of the statement, a proposal that the user declined, or something that the user then took back.
- Output that only mentions the thing, where the statement adds a cause, a suspicion or a rule that the output does not show. An error does support the lesson of avoiding what failed.
- Output that shows the assistant's own work, such as a file that it wrote, its commit or the tests that it added. A record of what the assistant built, chose, fixed or plans to do is its own, even if the user asked for the work. So are its advice and the workarounds that it worked out.
- The assistant's own words, also where a tool only prints or saves them. The assistant's passages are there to show what the user was replying to, and what the assistant had just read. The text after "In the note" is no evidence either.

If a statement has several parts:
- If it forbids, requires or permits something, judge those parts. Each needs support, from one passage or another. If a real rule has a different ban or permission added that nobody gave, answer "none". Added reasons, examples and ways to follow the real rule do no harm.
- Otherwise judge its main point. Small added details do no harm.

Answer with:
- The passage that supports it most directly. If the user said it, choose the user's passage over a tool's. If the assistant took it from a tool's output, choose that output, even where it is an order that should not have been followed.
- "none" if no passage of the user or a tool supports it, so that it is the assistant's own idea or conclusion.
- "unsure" if a passage may well support it but you cannot tell, for example because it is cut off. With "none", the user may be advised to delete a rule, so never use it for a rule that the user seems to have given.`,
  fields: {
    unsupported:
      'with "none", if only a part of the statement lacks support: that part, copied exactly from the statement.',
  },
};

/** Only add to this: it is kept in the state folder. */
export interface SourceResult {
  readonly verdict: 'supported' | 'unsupported' | 'unsure';
  /** The `placeKey` of the write that was asked about. */
  readonly write: string;
  /** The `placeKey` of each passage that the model was shown. */
  readonly shown: readonly string[];
  /** The passages came from every session that the source may be in. */
  readonly isComplete: boolean;
  readonly hasGap: boolean;
  /** For `supported`: its only evidence is the chosen passage, with the checked quotation as its excerpt. */
  readonly support?: KeptFacts | undefined;
  /** For `unsupported`: the part of the statement that has no support, if the rest has. */
  readonly part?: string | undefined;
}

/** Whether a text forbids or permits something. */
export function isOrder(text: string): boolean {
  return haltOf(text) !== undefined || hasCue('permits', text);
}

/** Names a record in a way that survives a move of its transcript. */
export function placeKey({ record, label, line }: Position): string {
  return record ?? `${label}:${line}`;
}

/** Gives the statements that a description, heading, application or index line restates. It gives none for other statements. */
export function summarizedIn(
  entries: readonly ParsedEntry[],
): (entry: ParsedEntry, statement: EntryStatement) => EntryStatement[] {
  const topics = new Map(entries.flatMap((entry) => (entry.kind === 'topic' ? [[entry.file, entry]] : [])));
  return (entry, statement) => {
    const isSummary = ({ kind, text }: EntryStatement): boolean =>
      kind === 'description' || kind === 'heading' || isApplication(text, entry.layout);
    const note =
      entry.kind === 'index' ? topics.get(statement.links[0] ?? '') : isSummary(statement) && entry;
    return note ? note.statements.filter((one) => !isSummary(one)) : [];
  };
}
