// Carries the user's choices from an open proposal to the one that replaces it when memory changes.
import type { Fix, Proposal } from './fix';

export interface CarriedTicks {
  readonly ticked: readonly Fix[];
  /** How many ticked fixes are gone, or would now do something else. */
  readonly lost: number;
  /** How many fixes and answers the user has not seen. They are not ticked. */
  readonly added: number;
}

export function carryTicks(old: Proposal, ticked: ReadonlySet<Fix>, next: Proposal): CarriedTicks {
  const [before, after] = [byEffect(old), byEffect(next)];
  const still = [...before].flatMap(([key, fix]) => (ticked.has(fix) ? (after.get(key) ?? []) : []));
  const added = [...after.keys()].filter((key) => !before.has(key)).length;
  return { ticked: still, lost: ticked.size - still.length, added };
}

/** A fix's id holds its line number, which changes with any write above it. These keys do not. */
function byEffect({ fixes, questions }: Proposal): Map<string, Fix> {
  const all = new Map<string, Fix>();
  const answers = new Set(questions.flatMap(({ choices }) => choices));
  for (const fix of [...fixes, ...answers]) {
    const { store, file, rule, text, keeps, step } = fix;
    let key = JSON.stringify(
      [store, file, rule, text, keeps, step, answers.has(fix)],
      (name, value: unknown) => (name === 'line' || name === 'weights' ? undefined : value),
    );
    // Identical copies are told apart by their order.
    while (all.has(key)) key += '+';
    all.set(key, fix);
  }
  return all;
}
