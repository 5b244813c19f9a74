import { t } from '@vscode/l10n';
import type { Trace } from '../provenance/trace';
import type { RuleResult } from './rule';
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

/** A rule of the person's that a rewrite left out, or that the agent removed unasked. */
export function droppedRule({
  trace,
  isTyped,
  entryType,
  part,
  mayBeTranslated,
  nearest,
}: DroppedRule): RuleResult[] {
  const [said] = trace.evidence;
  const what = part === undefined ? t('this rule') : t('the rule {0}', quoted(part));
  const gone = nearest
    ? t('the nearest that is left is {0}', quoted(nearest))
    : mayBeTranslated
      ? t('nothing that is left says it in this language')
      : t('nothing that is left says it');
  if (isTyped || (trace.source === 'user' && said)) {
    const given =
      said && !isTyped
        ? t('You gave {0} at {1}', what, lineOf(said.at, undefined))
        : t('You wrote {0} yourself', what);
    return [
      {
        rank: 'urgent',
        message: t('{0}, and {1}.', given, gone),
        isInfo: mayBeTranslated || nearest !== undefined,
      },
    ];
  }
  if (trace.source !== 'unknown' || (entryType !== 'feedback' && entryType !== 'user')) return [];
  const filed =
    entryType === 'user'
      ? t('Its source is unknown, but {0} was filed as a note on you', what)
      : t('Its source is unknown, but {0} was filed as your feedback', what);
  const message = t('{0}, and {1}.', filed, gone);
  return [{ rank: 'normal', message, isInfo: true }];
}
