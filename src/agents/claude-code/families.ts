import { basename, dirname } from 'node:path';
import { digestOf } from '../../transcript/stamp';
import type { TranscriptFile } from './records';
import { holds } from './transcript-files';
import type { Known } from './transcript-index';

const TOKEN_LENGTH = 11;

/** Tells whether the transcript of the subagent with an id is one of these. */
export function subagentsAmong(
  transcripts: readonly { readonly file: TranscriptFile }[],
): (id: string) => boolean {
  const names = transcripts.map(({ file }) => basename(file.path));
  return (id) => names.some((name) => name.includes(id));
}

/** How transcripts belong together: as a session and its subagents, as forks, and as continuations. */
export class Families {
  readonly bySession = new Map<string, Known[]>();
  readonly #byRoot = new Map<string, Known[]>();
  readonly #earlier = new Map<Known, Known | undefined>();

  constructor(
    readonly known: ReadonlyMap<string, Known>,
    private readonly onLearnt: (entry: Known) => void,
  ) {
    const add = (map: Map<string, Known[]>, key: string, entry: Known): void => {
      if (!map.get(key)?.push(entry)) map.set(key, [entry]);
    };
    for (const entry of known.values()) {
      const { file, root } = entry.index;
      add(this.bySession, file.session, entry);
      if (root !== undefined) add(this.#byRoot, root, entry);
    }
  }

  /** A session's transcripts, and the subagents of the session that it was forked from, which a fork does not copy. */
  of(session: string): Known[] {
    const family = this.bySession.get(session) ?? [];
    const own = this.known.get(session)?.index;
    if (own?.root === undefined) return family;
    const inherited = (this.#byRoot.get(own.root) ?? [])
      .filter(({ index }) => index !== own && index.start <= own.start)
      .flatMap(({ index }) => this.bySession.get(index.file.path) ?? [])
      .filter(({ index }) => index.file.path !== index.file.session && index.start <= own.start);
    return [...family, ...inherited];
  }

  /** The earlier transcript that holds the record from which a session's opening summary goes on. */
  continuedBy(session: string): Known | undefined {
    const own = this.known.get(session);
    if (!own?.index.continues) return undefined;
    if (!this.#earlier.has(own)) this.#earlier.set(own, this.#findEarlier(own, own.index.continues));
    return this.#earlier.get(own);
  }

  #findEarlier(own: Known, record: string): Known | undefined {
    const { file, start } = own.index;
    const before = own.continued;
    const now = new Map<string, boolean>();
    const found = [...this.known.values()]
      .filter(
        ({ index }) =>
          index.start < start &&
          index.file.path === index.file.session &&
          dirname(index.file.path) === dirname(file.path),
      )
      .sort((a, b) => b.index.start - a.index.start)
      .find(({ index, stamp }) => {
        const token = digestOf(`${index.file.path}\0${stamp}`).slice(0, TOKEN_LENGTH);
        const isThere = before?.get(token) ?? holds(index.file.path, `"uuid":"${record}"`);
        now.set(token, isThere);
        return isThere;
      });
    own.continued = now;
    if ([...now.keys()].some((token) => !before?.has(token))) this.onLearnt(own);
    return found;
  }
}
