// Spares an audit the searching and judging where nothing has changed since the last one.
import type { Settings } from '../history/settings';
import { translatedLanguage } from '../language/locale';
import type { Cache } from '../transcripts/cache';
import type { Transcripts } from '../transcripts/sessions';
import { digestOf, stampAt } from '../transcripts/stamp';
import { stillHold } from './disk-facts';
import type { Judgement } from './judging';
import type { Memory } from './memory-reading';
import type { Remembered } from './saved-state';

/** All that a judgement depends on, besides its `facts`. */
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
  const key = isBeingTyped || translatedLanguage() ? undefined : keyOf(inputs);
  const known = key && (cache.get('judgement', key) as Judgement | undefined);
  if (known && stillHold(known.facts)) return known;
  cache.keepOnly('judgement', []);
  const judgement = await judge();
  if (key && judgement.mayCache)
    cache.put('judgement', key, { value: judgement, sources: judgement.sources, holdsText: true });
  return judgement;
}

function keyOf({ memory: { locations, stores }, transcripts, remembered, settings }: Inputs): string {
  const { sessions, writes: changes, documentWrites, gaps } = transcripts;
  const writers = new Set(changes.flatMap(({ at, sessionsRead }) => sessionsRead ?? at.session));
  return digestOf(
    JSON.stringify([
      stores.map(({ path, documents }) => [
        path,
        documents.map(({ file, text, modified }) => [file, text, modified]),
      ]),
      [...sessions.values()].map(
        (one) => (writers.has(one.id) ? transcripts.withContext(one) : one).revision,
      ),
      [changes.length, documentWrites.length, gaps],
      [locations.workspaces, locations.promptFiles.map(stampAt)],
      [remembered?.revision, settings],
    ]),
  );
}
