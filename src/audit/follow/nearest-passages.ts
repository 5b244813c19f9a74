// The passages that come closest to some words, for when those are not remembered exactly.
import { eventsOf } from '../../agents/registry';
import { groupBy } from '../../language/groups';
import { RoughPhrase } from '../../language/search/rough-phrase';
import { hitIn, inOrder, type Hit } from '../../provenance/hits';
import type { Job, JobRunner } from '../../transcripts/jobs';
import type { Session } from '../../transcripts/sessions';
import { onEachSession } from '../each-session';

export interface NearHit extends Hit {
  readonly similarity: number;
}

/** The limit is for each source, so that the model's many repeats cannot crowd out the user or a tool. */
const MAX_PER_SOURCE = 3;

export const nearestJob: Job<{ session: Session; text: string; until: number }, NearHit[]> = {
  name: 'nearest',
  async run({ session, text, until }, checkCancelled) {
    const phrase = new RoughPhrase(text);
    const hits: NearHit[] = [];
    for await (const event of eventsOf(session, checkCancelled)) {
      if (event.at.time >= until) break;
      if (event.kind === 'unreadable') continue;
      const match = phrase.findIn(event.text);
      const hit = match && hitIn(event, { findIn: (said) => phrase.findIn(said)?.excerpt });
      if (hit) hits.push({ ...hit, similarity: match.similarity });
    }
    return nearestOf(inOrder(hits));
  },
};

/** The nearest first, and the oldest among equals. Only what came before `until` counts. */
export async function nearestPassages(
  text: string,
  sessions: readonly Session[],
  jobs: JobRunner,
  until = Infinity,
): Promise<NearHit[]> {
  const found = await onEachSession(nearestJob, sessions, (session) => ({ session, text, until }), jobs);
  return nearestOf(inOrder([...found.values()].flat()));
}

/** `hits` are oldest first. Each wording is listed once for its source. */
function nearestOf(hits: readonly NearHit[]): NearHit[] {
  const firsts = [...groupBy(hits, ({ source, excerpt }) => `${source} ${excerpt}`).values()]
    .flatMap((same) => same.slice(0, 1))
    .sort((a, b) => b.similarity - a.similarity);
  const listed = new Set(
    [...groupBy(firsts, ({ source }) => source).values()].flatMap((own) => own.slice(0, MAX_PER_SOURCE)),
  );
  return firsts.filter((hit) => listed.has(hit));
}
