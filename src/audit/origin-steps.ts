import { timeOf } from './later-sessions';
import type { Evidence, Place, Statement } from './report';

/** One step on a statement's way into memory, in plain text. */
export interface Step {
  readonly place: Place | null;
  readonly what: string;
  readonly text: string | null;
}

/** From its first origin to its write, oldest first. */
export function originSteps({
  evidence,
  source,
  lineage,
  searched,
  written,
  explanation,
}: Statement): Step[] {
  if (!written) return [{ place: null, what: explanation, text: null }];
  const [best] = source === 'unknown' ? [] : evidence;
  const first = best ? undefined : searched?.firstSaid;
  const relays = (searched?.relays ?? []).filter((relay) => relay.record !== first?.record);
  const steps: Step[] = [
    ...(best ? [{ place: best, what: entered(best), text: best.excerpt }] : []),
    ...lineage.toReversed().map(({ written: place, file, text, line, store }) => {
      const today = line !== null ? `:${line}` : store === null ? '' : ', since deleted or reworded';
      return { place, what: `${place ? 'Saved in' : 'Already in'} ${file}${today}`, text };
    }),
    ...(first ? [{ place: first, what: `Said by the model (${first.speaker})`, text: first.excerpt }] : []),
    ...relays.map((relay) => ({ place: relay, what: `Passed on (${relay.speaker})`, text: relay.excerpt })),
  ];
  return [
    ...steps.sort((a, b) => timeOf(a.place) - timeOf(b.place)),
    { place: written, what: 'Saved here', text: best ? null : explanation },
  ];
}

function entered({ source, tool, from, strength }: Evidence): string {
  const who = source === 'user' ? 'Said by you' : `Returned by ${tool ?? 'a tool'}`;
  return `${who}${from ? ` (${from.split('\n', 1)[0] ?? ''})` : ''}, ${strength}`;
}
