import { inEnglish } from '../../language/translatable';
import type { Ancestor, Evidence, Place, SpokenPassage, Statement } from '../report';
import { timeOf } from './encounters';

/** One step on a statement's way into memory. */
export type OriginStep = {
  readonly place: Place | null;
  /** In plain English. */
  readonly what: string;
  readonly text: string | null;
} & (
  | { readonly kind: 'entered'; readonly place: Evidence }
  | { readonly kind: 'ancestor'; readonly ancestor: Ancestor }
  | { readonly kind: 'said' | 'relayed'; readonly place: SpokenPassage }
  | { readonly kind: 'saved' | 'unwritten' }
);

/** From its first origin to its write, oldest first. */
export function originSteps({
  evidence,
  source,
  lineage,
  searched,
  written,
  explanation,
}: Statement): OriginStep[] {
  if (!written) return [{ kind: 'unwritten', place: null, what: explanation, text: null }];
  const [best] = source === 'unknown' ? [] : evidence;
  const first = best ? undefined : searched?.firstSaid;
  const relays = (searched?.relays ?? []).filter((relay) => relay.record !== first?.record);
  const steps: OriginStep[] = [];
  if (best) {
    const text = best.answers ? `${best.answers} → ${best.excerpt}` : best.excerpt;
    steps.push({ kind: 'entered', place: best, what: entered(best), text });
  }
  for (const ancestor of lineage.toReversed()) {
    const { written: place, file, text, line, store } = ancestor;
    const today = line !== null ? `:${line}` : store === null ? '' : ', since deleted or reworded';
    const what = `${place ? 'Saved in' : 'Already in'} ${file}${today}`;
    steps.push({ kind: 'ancestor', ancestor, place, what, text });
  }
  if (first) {
    steps.push({
      kind: 'said',
      place: first,
      what: `Said by the model (${inEnglish(first.speaker)})`,
      text: first.excerpt,
    });
  }
  for (const relay of relays) {
    steps.push({
      kind: 'relayed',
      place: relay,
      what: `Passed on (${inEnglish(relay.speaker)})`,
      text: relay.excerpt,
    });
  }
  return [
    ...steps.sort((a, b) => timeOf(a.place) - timeOf(b.place)),
    { kind: 'saved', place: written, what: 'Saved here', text: best ? null : explanation },
  ];
}

function entered({ source, tool, from, strength }: Evidence): string {
  const who = source === 'user' ? 'Said by you' : `Returned by ${tool ?? 'a tool'}`;
  return `${who}${from ? ` (${from.split('\n', 1)[0] ?? ''})` : ''}, ${strengthLabel(strength)}`;
}

export function strengthLabel(strength: Evidence['strength']): string {
  return strength === 'likely' ? 'weak match' : strength;
}
