import { dirname } from 'node:path';
import { addTo } from '../../language/groups';
import { digestOf } from '../../transcripts/stamp';
import { fileContains } from './transcript-files';
import type { CatalogEntry } from './transcript-index';

/** How transcripts belong together: as a session and its subagents, as forks, and as continuations. */
export class RelatedTranscripts {
  readonly bySession = new Map<string, CatalogEntry[]>();
  readonly #byRoot = new Map<string, CatalogEntry[]>();

  constructor(
    private readonly entries: readonly CatalogEntry[],
    private readonly onEntryChanged: (entry: CatalogEntry) => void,
  ) {
    for (const entry of entries) {
      const { file, root } = entry.index;
      addTo(this.bySession, file.session, entry);
      if (root !== undefined) addTo(this.#byRoot, root, entry);
    }
  }

  /** The session's main transcript, unless it was deleted. */
  own(session: string): CatalogEntry | undefined {
    return this.bySession.get(session)?.find(({ index }) => index.file.path === session);
  }

  /** The session's main transcript, or else a subagent's. */
  first(session: string): CatalogEntry | undefined {
    return this.own(session) ?? this.bySession.get(session)?.[0];
  }

  /** A session's transcripts, and the subagents of the session that it was forked from, which a fork does not copy. */
  withInherited(session: string): CatalogEntry[] {
    const family = this.bySession.get(session) ?? [];
    const own = this.own(session)?.index;
    if (own?.root === undefined) return family;
    const inherited = (this.#byRoot.get(own.root) ?? [])
      .filter(({ index }) => index !== own && index.start <= own.start)
      .flatMap(({ index }) => this.bySession.get(index.file.path) ?? [])
      .filter(({ index }) => index.file.path !== index.file.session && index.start <= own.start);
    return [...family, ...inherited];
  }

  /** For a session that starts with a summary, the earlier transcript that it continues. */
  predecessorOf(session: string): CatalogEntry | undefined {
    const own = this.own(session);
    if (!own?.index.continues) return undefined;
    const { file, start, continues } = own.index;
    const before = own.continued;
    const now = new Map<string, boolean>();
    const found = this.entries
      .filter(
        ({ index }) =>
          index.start < start &&
          index.file.path === index.file.session &&
          dirname(index.file.path) === dirname(file.path),
      )
      .sort((a, b) => b.index.start - a.index.start)
      .find(({ index, stamp }) => {
        const key = digestOf(`${index.file.path}\0${stamp}`);
        const isThere = before?.get(key) ?? fileContains(index.file.path, `"uuid":"${continues}"`);
        now.set(key, isThere);
        return isThere;
      });
    own.continued = now;
    if ([...now.keys()].some((key) => !before?.has(key))) this.onEntryChanged(own);
    return found;
  }
}
