import type { Trace } from '../provenance/trace';
import type { Remark } from './rule';
import { lineOf, quoted } from './wording';

export interface DroppedRule {
  readonly trace: Trace;
  /** The person typed it into the file. */
  readonly isTyped: boolean;
  readonly entryType: string | undefined;
  /** The order that went, where the rest of its statement stayed. */
  readonly part: string | undefined;
  /** The rewrite has new text in another language, which may be this rule. */
  readonly mayBeTranslated: boolean;
  /** A rule of the rewrite on the same subject, which may have taken it in. */
  readonly nearest: string | undefined;
}

/** A rule of the person's that a rewrite left out. */
export function droppedRule({
  trace,
  isTyped,
  entryType,
  part,
  mayBeTranslated,
  nearest,
}: DroppedRule): Remark[] {
  const [said] = trace.evidence;
  const what = part === undefined ? 'this rule' : `the rule ${quoted(part)}`;
  const gone = nearest
    ? `the nearest in the rewrite is ${quoted(nearest)}`
    : `nothing in the rewrite says it${mayBeTranslated ? ' in this language' : ''}`;
  if (isTyped || (trace.source === 'user' && said)) {
    const given =
      said && !isTyped ? `You gave ${what} at ${lineOf(said.at, undefined)}` : `You wrote ${what} yourself`;
    return [
      { rank: 'urgent', message: `${given}, and ${gone}.`, isNote: mayBeTranslated || nearest !== undefined },
    ];
  }
  if (trace.source !== 'unknown' || (entryType !== 'feedback' && entryType !== 'user')) return [];
  const message = `Its source is unknown, but ${what} was filed as ${entryType === 'user' ? 'a note on you' : 'your feedback'}, and ${gone}.`;
  return [{ rank: 'normal', message, isNote: true }];
}
