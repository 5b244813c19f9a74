// Rebuilds a hosted store as it was at some time. It may have changed since, and old versions expire.
import { addTo } from '../../language/groups';
import type { MemoryDocument } from '../../memory/document';
import type { MemoryVersion } from '../dream';

export interface HostedStore {
  /** The current memories, by id. */
  readonly memories: ReadonlyMap<string, MemoryDocument & { readonly time: number }>;
  /** Oldest first. */
  readonly versions: readonly MemoryVersion[];
}

export interface StoreState {
  readonly documents: MemoryDocument[];
  /** The files whose text at that time is no longer available. */
  readonly lost: string[];
}

/** `counts` may accept versions after `time`, since a dream that has just ended can still be writing. */
export function stateAt(
  { memories, versions }: HostedStore,
  time: number,
  counts: (version: MemoryVersion) => boolean = (version) => version.time <= time,
): StoreState {
  const byMemory = new Map([...memories.keys()].map((id): [string, MemoryVersion[]] => [id, []]));
  for (const version of versions) addTo(byMemory, version.memory, version);
  const state: StoreState = { documents: [], lost: [] };
  for (const [id, own] of byMemory) {
    const [now, then] = [memories.get(id), own.findLast(counts)];
    if (now && now.time <= time) state.documents.push({ file: now.file, text: now.text });
    else if (then?.file && then.text !== null) state.documents.push({ file: then.file, text: then.text });
    else if (then ? then.operation !== 'deleted' : own[0]?.operation !== 'created')
      state.lost.push(own.find(({ file }) => file)?.file ?? now?.file ?? id);
  }
  state.documents.sort((a, b) => (a.file < b.file ? -1 : 1));
  return state;
}
