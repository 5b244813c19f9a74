import type { Halt } from '../language/halting';
import { plural } from '../language/plural';
import type { Remark } from './rule';
import { quoted } from './wording';

export interface NewHalt {
  readonly halt: Halt;
  /** The order that was added, where the rest of its statement is old. */
  readonly part: string | undefined;
  /** It was made from a statement that was no order. */
  readonly isPromoted: boolean;
  /** How many sessions were searched; undefined where no search was made. */
  readonly sessions: number | undefined;
  /** The person may have said it, in words or a place that cannot be searched. */
  readonly isInDoubt: boolean;
}

/** A rule that stops work, which a rewrite brought in and nothing supports. */
export function newHalt({ halt, part, isPromoted, sessions, isInDoubt }: NewHalt): Remark[] {
  const what = part === undefined ? 'this' : quoted(part);
  const before = isPromoted
    ? `The rewrite makes a rule of ${what}, which was no order before.`
    : `Nothing in the store said ${what} before the rewrite.`;
  const searched =
    sessions === undefined
      ? ''
      : sessions === 0
        ? ' There was no session to search.'
        : ` No user message or tool result in ${plural(sessions, 'session')} supports it${isInDoubt ? ' for certain' : ''}.`;
  const rank = ({ distrust: 'urgent', stop: 'urgent', ban: 'normal', advice: 'minor' } as const)[halt.kind];
  return [{ rank, message: before + searched, isNote: isInDoubt || sessions === undefined }];
}
