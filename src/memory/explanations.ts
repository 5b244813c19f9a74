// An explanation is a labelled line below a rule that gives its reason, or says how to apply it. The layout names the labels.
import { memoized } from '../language/memoized';
import { escapeRegExp } from '../language/regexp';
import type { Layout } from './layout';

const patternsOf = memoized((label) => {
  const words = escapeRegExp(label);
  const end = /\w$/.test(label) ? '\\b' : '';
  return {
    label: new RegExp(`^[*_]*${words}[*_]*\\s?[:：]`, 'i'),
    opening: new RegExp(`^[*_]*${words}${end}`, 'i'),
    decorated: new RegExp(`^\\W{0,4}${words}${end}`, 'i'),
  };
});

export function isExplanation(text: string, { labels }: Layout): boolean {
  return Object.values(labels).some((label) => patternsOf(label).label.test(text));
}

/** Like `isExplanation`, but the colon is optional. */
export function opensWithExplanation(text: string, { labels }: Layout): boolean {
  return Object.values(labels).some((label) => patternsOf(label).opening.test(text));
}

/** Whether it opens by saying how to apply a rule, with or without the colon. */
export function isApplication(text: string, { labels: { application } }: Layout): boolean {
  return application !== undefined && patternsOf(application).decorated.test(text);
}

/** What follows the label of an application and its colon. Undefined for any other text. */
export function afterApplyLabel(text: string, { labels: { application } }: Layout): string | undefined {
  const label = application === undefined ? null : patternsOf(application).label.exec(text);
  return label ? text.slice(label[0].length) : undefined;
}
