import type { Remark } from './rule';

export interface BrokenLock {
  /** The entry, in words. */
  readonly name: string;
  /** When it was locked, in words. */
  readonly since: string;
  readonly isGone: boolean;
}

/** A locked entry that no longer has its pinned text, whoever changed it. */
export function lockBroken({ name, since, isGone }: BrokenLock): Remark[] {
  const what = isGone ? 'is gone, or cannot be read' : 'has changed since';
  const ways = isGone ? 'or unlock it' : 'or lock it again to pin this one';
  return [
    {
      rank: 'urgent',
      message: `You locked ${name} on ${since}, and it ${what}. Restore the pinned text, ${ways}.`,
    },
  ];
}
