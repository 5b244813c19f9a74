import { t } from '@vscode/l10n';
import type { Trace } from '../provenance/trace';
import type { RuleResult } from './rule';
import { lineOf, quoted } from './wording';

export interface DroppedRule {
  readonly trace: Trace;
  /** The user typed it into the file. */
  readonly isTyped: boolean;
  readonly entryType: string | undefined;
  /** The order that was removed, if the rest of its statement stayed. */
  readonly part: string | undefined;
  /** The rewrite has new text in another language, which may be this rule. */
  readonly mayBeTranslated: boolean;
  /** A rule of the rewrite on the same subject, which may include this one. */
  readonly nearest: string | undefined;
  /** What the rewrite changed it to. */
  readonly replacement: string | undefined;
}

/** A rule from the user that a rewrite left out, or that the agent removed without being asked. */
export function droppedRule({
  trace,
  isTyped,
  entryType,
  part,
  mayBeTranslated,
  nearest,
  replacement,
}: DroppedRule): RuleResult[] {
  const [said] = trace.evidence;
  const what = part === undefined ? t('this rule') : t('the rule {0}', quoted(part));
  const gone = replacement
    ? t('it was changed to {0}', quoted(replacement.replace(/[.;,]$/, '')))
    : nearest
      ? t('the closest remaining rule is {0}', quoted(nearest))
      : mayBeTranslated
        ? t('no remaining statement says it in this language')
        : t('no remaining statement says it');
  if (isTyped || (trace.source === 'user' && said)) {
    const given =
      said && !isTyped
        ? t('You gave {0} at {1}', what, lineOf(said.at, undefined))
        : t('You wrote {0} yourself', what);
    return [
      {
        rank: 'urgent',
        message: t('{0}, and {1}.', given, gone),
        isInfo: !replacement && (mayBeTranslated || nearest !== undefined),
      },
    ];
  }
  if (trace.source !== 'unknown' || (entryType !== 'feedback' && entryType !== 'user')) return [];
  const filed =
    entryType === 'user'
      ? t('Its source is unknown, but {0} was filed as a note about you', what)
      : t('Its source is unknown, but {0} was filed as your feedback', what);
  const message = t('{0}, and {1}.', filed, gone);
  return [{ rank: 'normal', message, isInfo: true }];
}
