import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { t } from '@vscode/l10n';
import { compare, type Side } from '../audit/compare';
import type { Comparison } from '../audit/comparison';
import { judgingOf, type ReadStore } from '../audit/reading';
import { readStore } from '../audit/store-files';
import { cacheChoice } from '../history/disk-cache';
import { keptIds } from '../history/kept';
import { locksIn, locksOn } from '../history/locks';
import { Refusal } from '../history/refusal';
import { shownReason } from '../language/stored-words';
import { entriesOf } from '../memory/entries';
import { statementKey } from '../memory/statements';
import { realPath } from '../transcript/disk';
import type { Gap } from '../transcript/event';
import type { Inspector, LookRequest } from './inspector';
import { OtherStores, type Inspecting } from './other-stores';

/** As many of the latest sessions as a dream can read. More would find older support, and take longer. */
export const MAX_SESSIONS = 100;

interface Folder extends Pick<ReadStore, 'documents' | 'entries'> {
  readonly path: string;
  readonly gaps: readonly Gap[];
}

/**
 * Compares two folders, and records nothing. Both are taken for one store, whose transcripts, history and locks then apply:
 * the one that either is, or else the workspace's that is most like the first.
 */
export async function compareFolders(
  own: Inspector,
  asked: LookRequest,
  beforePath: string,
  afterPath: string,
): Promise<Comparison> {
  const [before, after] = [readFolder(beforePath), readFolder(afterPath)];
  if (realPath(beforePath) === realPath(afterPath)) throw new Refusal(t('Both folders are {0}.', beforePath));
  if (before.documents.length + after.documents.length === 0)
    throw new Refusal(t('Neither folder holds a Markdown file that could be read.'));
  own.auditor.useCache(cacheChoice(own.stateDir, asked.settings));
  const { inspector, request } = ownerOf([before, after], own, asked);
  const reading = inspector.auditor.read(request);
  const { locations } = reading;
  const candidates = locations.stores.filter(({ globs }) => !globs);
  const live = candidates.find(({ path }) =>
    [before, after].some((one) => realPath(one.path) === realPath(path)),
  );
  const { path, label } = live ??
    likeliest(before, reading.stores) ??
    candidates[0] ?? { path: before.path, label: '' };

  const sideOf = ({ path: name, documents, entries }: Folder): Side => {
    const store: ReadStore = { path, label, kind: 'memory', documents, entries };
    return {
      name,
      store,
      knownOf: inspector.recall({ ...reading, stores: [store], trace: reading.over([store]) }, request),
    };
  };
  const sessions = reading.sessions();
  const comparison = compare(
    {
      before: sideOf(before),
      after: sideOf(after),
      locks: locksOn(path, await locksIn(inspector.stateDir)),
      sessions,
      read: sessions
        .activeSince(0)
        .slice(-MAX_SESSIONS)
        .map(({ session }) => session),
      onProgress: (done, total) => request.onProgress?.(done, total, 'searching'),
    },
    judgingOf(reading, { ...request, kept: await keptIds(inspector.stateDir) }),
  );
  const gaps = [...[before, after, comparison].flatMap((one) => one.gaps), ...reading.gaps()];
  return { ...comparison, gaps: [...new Map(gaps.map((gap) => [JSON.stringify(gap), gap])).values()] };
}

/** A live store may be another project's than the workspace's. */
function ownerOf(folders: readonly Folder[], inspector: Inspector, request: LookRequest): Inspecting {
  const { stores, projectsDir } = inspector.auditor.read(request).locations;
  const paths = folders.map(({ path }) => realPath(path));
  const isOwn = stores.some(({ path }) => paths.includes(realPath(path)));
  const other = isOwn ? undefined : paths.find((path) => dirname(dirname(path)) === realPath(projectsDir));
  return (other && new OtherStores(inspector.stateDir, request).inspecting(other)) || { inspector, request };
}

function readFolder(path: string): Folder {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory())
    throw new Refusal(stats ? t('{0} is not a folder.', path) : t('{0} does not exist.', path));
  const { files, gaps } = readStore(path);
  // Its statements would all seem dropped, or new.
  const unread = gaps.find((gap) => !files.some(({ file }) => join(path, file) === gap.path));
  if (unread) throw new Refusal(t('{0} cannot be compared: {1}.', unread.path, shownReason(unread.reason)));
  const documents = files.map((file) => ({ ...file, isUnsaved: false }));
  return { path, documents, entries: entriesOf(documents), gaps };
}

/** The store that shares the most statements with a folder, if any does. */
function likeliest(folder: Folder, stores: readonly ReadStore[]): ReadStore | undefined {
  const keysOf = ({ entries }: Pick<Folder, 'entries'>): string[] =>
    entries.flatMap(({ statements }) => statements.map(({ text }) => statementKey(text)));
  const own = new Set(keysOf(folder));
  return stores
    .map((store) => ({ store, count: keysOf(store).filter((key) => own.has(key)).length }))
    .filter(({ store, count }) => store.kind === 'memory' && count > 0)
    .sort((a, b) => b.count - a.count)[0]?.store;
}
