import type { StoreLocation } from '../../agents/agent';
import type { Rewrite } from '../../audit/compare/comparison';
import { mostSimilarStore } from '../../audit/compare/folders';
import { readLocation } from '../../audit/store-files';
import { locksIn, locksOn } from '../../history/locks';
import { entriesOf } from '../../memory/entries';
import { realPath } from '../../transcripts/disk';
import { offerOf, type Offer } from './changes';

/**
 * What can be taken of a rewrite into the workspace: into the store that was rewritten, or else the one most like it.
 * A hosted store that is like none goes into the first. Undefined if the workspace has the rewrite already, or no such store.
 */
export async function offerFor(
  rewrite: Rewrite,
  locations: readonly StoreLocation[],
  stateDir: string,
): Promise<Offer | undefined> {
  const isHosted = 'dream' in rewrite;
  const stores = locations
    .filter(({ globs }) => !globs)
    .map((location) => {
      const { layout, files: documents } = readLocation(location, locations);
      return {
        store: location.path,
        kind: 'memory' as const,
        layout,
        documents,
        entries: entriesOf(documents, layout),
      };
    });
  const storeAt = (folder: string): (typeof stores)[number] | undefined =>
    isHosted ? undefined : stores.find(({ store }) => realPath(store) === realPath(folder));
  const [first] = stores;
  if (!first || (!storeAt(rewrite.before) && storeAt(rewrite.after))) return undefined;
  const target =
    storeAt(rewrite.before) ??
    mostSimilarStore({ entries: entriesOf(rewrite.documents.before, first.layout) }, stores) ??
    (isHosted ? first : undefined);
  return target && offerOf(rewrite, { ...target, locks: locksOn(target.store, await locksIn(stateDir)) });
}
