// The user's rules that the agent removed in changes that are not reviewed yet.
import { saysAgain } from '../../language/comparison/likeness';
import { statementKey } from '../../memory/statements';
import { digest } from '../../transcripts/stamp';
import type { Inheritance } from '../recall/inheritance';
import { placeKey } from '../recall/past-rewrites';
import type { Report } from '../report';
import type { StoreUnderReview } from './changes';
import type { Sides } from './file-versions';
import type { ChangedStatement } from './review';

/** Gives the source and findings of a removed statement, if it was one of the user's rules. */
export type DroppedRules = (
  file: string,
  text: string,
) => Pick<ChangedStatement, 'source' | 'findings'> | undefined;

export function rulesDroppedByAgent(
  { history, inheritance, sourceOf, settings }: StoreUnderReview,
  changes: readonly (Sides & { readonly file: string })[],
  report: Report,
): DroppedRules {
  let lost: ReturnType<Inheritance['lostRules']> | undefined;
  return (file, text) => {
    // Comparing the whole store is not worth it for the model's own notes.
    if (sourceOf(file, text) === 'assistant' || sourceOf(file, text) === 'tool_result') return undefined;
    const found = (lost ??= inheritance.lostRules(changes, settings)).get(placeKey(file, text));
    if (!found || found.findings.length === 0) return undefined;
    const { source, write } = found.known;
    // The message that gave the rule mentions it too, so only a later one can have taken it back.
    const id = digest(statementKey(text));
    const isTakenBack = history.files
      .get(file)
      ?.some(({ mentioned }) => (mentioned?.[id] ?? 0) > (write?.time ?? 0));
    return isTakenBack || isInOtherStore(text, history.store, report)
      ? undefined
      : { source, findings: found.findings };
  };
}

/** Whether another store has the rule, as when it was moved from memory to CLAUDE.md. */
function isInOtherStore(rule: string, store: string, { stores }: Report): boolean {
  return stores
    .filter(({ path }) => path !== store)
    .flatMap(({ entries }) => entries.flatMap(({ statements }) => statements))
    .some(({ text }) => saysAgain(text, rule));
}
