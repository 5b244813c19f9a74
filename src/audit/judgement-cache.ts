// Lets an audit skip searching and judging when nothing has changed since the last one.
import type { Settings } from '../history/settings';
import { translatedLanguage } from '../language/locale';
import type { Cache } from '../transcripts/cache';
import type { Transcripts } from '../transcripts/sessions';
import { digestOf, stampAt } from '../transcripts/stamp';
import { areStillTrue } from './disk-facts';
import type { Judgement } from './judging';
import type { Memory } from './memory-reading';
import type { Remembered } from './saved-state';

/** All that a judgement depends on, besides its `facts` and `sessions`. */
interface Inputs {
  readonly memory: Memory;
  readonly transcripts: Transcripts;
  readonly remembered: Remembered | undefined;
  readonly settings: Settings;
}

export async function cachedJudgement(
  inputs: Inputs,
  cache: Cache,
  judge: () => Promise<Judgement>,
): Promise<Judgement> {
  const { memory } = inputs;
  const isBeingTyped = memory.stores.some(({ documents }) => documents.some(({ isUnsaved }) => isUnsaved));
  // Typed text may never be saved, and nothing translated is stored.
  if (isBeingTyped || translatedLanguage()) return judge();
  const base = keyOf(inputs);
  // Judging saves evidence, so that part of the key is read again afterwards.
  const key = (): string => `${base} ${inputs.remembered?.evidenceRevision() ?? ''}`;
  const known = cache.get('judgement', key()) as Judgement | undefined;
  if (known && areStillTrue(known.facts) && hasSameSessions(known, inputs.transcripts)) return known;
  cache.keepOnly('judgement', []);
  const judgement = await judge();
  if (judgement.mayCache)
    cache.put('judgement', key(), { value: judgement, sources: judgement.sources, containsText: true });
  return judgement;
}

/** The key has each session's own revision. One that was searched also depends on its context. */
function hasSameSessions(judgement: Judgement, transcripts: Transcripts): boolean {
  return judgement.sessions.every(({ id, revision }) => {
    const session = transcripts.sessions.get(id);
    return !session || transcripts.withContext(session).revision === revision;
  });
}

function keyOf({ memory: { locations, stores }, transcripts, remembered, settings }: Inputs): string {
  const { sessions, writes, documentWrites, gaps } = transcripts;
  return digestOf(
    JSON.stringify([
      stores.map(({ path, documents }) => [
        path,
        documents.map(({ file, text, modified }) => [file, text, modified]),
      ]),
      [...sessions.values()].map(({ revision }) => revision),
      [writes.length, documentWrites.length, gaps],
      [locations.workspaces, locations.promptFiles.map(stampAt)],
      [remembered?.revision, settings],
    ]),
  );
}
