import type { BrokenLock } from './lock-broken';
import type { Remark } from './rule';

/** A locked entry that a proposed store does not have as it was pinned. */
export function changedLock({ name, since, isGone }: BrokenLock): Remark[] {
  const message = `You locked ${name} on ${since}, and the rewrite ${isGone ? 'removes' : 'changes'} it.`;
  return [{ rank: 'urgent', message }];
}
