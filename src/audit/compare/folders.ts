import { statSync } from 'node:fs';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { layoutAt, locate } from '../../agents/registry';
import { locksOn } from '../../history/locks';
import { Refusal } from '../../history/refusal';
import { translate } from '../../language/translatable';
import { entriesOf } from '../../memory/entries';
import { statementKey } from '../../memory/statements';
import { UNTRACED } from '../../provenance/trace';
import { realPath } from '../../transcripts/disk';
import { mergeGaps, type Gap } from '../../transcripts/event';
import { JobRunner } from '../../transcripts/jobs';
import { sessionsSince } from '../../transcripts/sessions';
import type { AuditContext } from '../context';
import { statementOptionsOf } from '../judging';
import { readStores, type ReadStore } from '../memory-reading';
import { OtherStores, type OtherAudit } from '../other-stores';
import type { AuditRequest } from '../request';
import { searchTranscripts } from '../search/search-transcripts';
import { Searcher } from '../search/searcher';
import { readStore } from '../store-files';
import { compare } from './compare';
import type { Rewrite } from './comparison';
import type { ComparedStore } from './input';

/** A dream reads at most this many recent sessions. More would find older support, but take longer. */
const MAX_SESSIONS = 100;

interface Folder extends Pick<ReadStore, 'documents' | 'entries'> {
  readonly path: string;
  readonly gaps: readonly Gap[];
}

/**
 * Compares two folders, and records nothing. Both count as versions of one store, whose transcripts, history and
 * locks apply. That store is one of the two folders, or else the workspace's store that is most like the first.
 */
export async function compareFolders(
  own: AuditContext,
  asked: AuditRequest,
  beforePath: string,
  afterPath: string,
): Promise<Rewrite> {
  const [before, after] = [readFolder(beforePath), readFolder(afterPath)];
  if (realPath(beforePath) === realPath(afterPath)) throw new Refusal(t('Both folders are {0}.', beforePath));
  if (before.documents.length + after.documents.length === 0)
    throw new Refusal(t('Neither folder holds a Markdown file that could be read.'));
  const { context, request } = ownerOf([before, after], { context: own, request: asked });
  const { settings } = request;
  const locations = locate({ ...context.machine, ...request, watch: settings.watch });
  const memory = readStores(locations);
  const candidates = locations.stores.filter(({ globs }) => !globs);
  const live = candidates.find(({ path }) =>
    [before, after].some((one) => realPath(one.path) === realPath(path)),
  );
  const { path, label } = live ??
    mostSimilarStore(before, memory.stores) ??
    candidates[0] ?? { path: before.path, label: '' };

  const jobs = new JobRunner(request);
  const cache = context.cacheFor(locations, settings);
  const transcripts = await context.readTranscripts(memory, cache, jobs, true);
  const remembered = await context.state?.read(memory, settings);
  const { credentials } = memory;
  const searcher = new Searcher(transcripts, new JobRunner({ signal: request.signal }), credentials);
  const searchGaps: Gap[] = [];
  const sideOf = async ({ path: name, documents }: Folder): Promise<ComparedStore> => {
    // A copy has the layout of the store that it was made from.
    const entries = entriesOf(documents, layoutAt(path));
    const store: ReadStore = { path, label, kind: 'memory', documents, entries };
    const tracing = await searchTranscripts([store], transcripts, {
      jobs,
      cache,
      replay: context.replay,
      credentials,
    });
    const trace = tracing.over([store]);
    searchGaps.push(...tracing.gaps);
    return { name, store, provenanceOf: remembered?.recall([store], trace, tracing) ?? trace };
  };
  const comparison = await compare(
    {
      before: await sideOf(before),
      after: withoutRenames(await sideOf(after)),
      locks: locksOn(path, remembered?.locks ?? []),
      searcher,
      read: sessionsSince(transcripts, 0)
        .slice(-MAX_SESSIONS)
        .map(({ id }) => id),
      onProgress: (done, total) => jobs.onProgress(done, total, 'searching'),
    },
    statementOptionsOf(memory, { settings, kept: remembered?.kept ?? [] }),
  );
  const gaps = [
    ...[before, after, comparison, memory].flatMap((one) => one.gaps),
    ...mergeGaps([...searchGaps, ...searcher.gaps]),
  ];
  return { ...comparison, gaps: [...new Map(gaps.map((gap) => [JSON.stringify(gap), gap])).values()] };
}

/** Finds the project that owns one of the folders, which may not be this workspace. */
function ownerOf(folders: readonly Folder[], own: OtherAudit): OtherAudit {
  const { context, request } = own;
  const paths = folders.map(({ path }) => realPath(path));
  const { stores } = locate({ ...context.machine, ...request });
  if (!context.state || stores.some(({ path }) => paths.includes(realPath(path)))) return own;
  return new OtherStores(context.state.stateDir, request, context.machine).auditOfAny(paths) ?? own;
}

function readFolder(path: string): Folder {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory())
    throw new Refusal(stats ? t('{0} is not a folder.', path) : t('{0} does not exist.', path));
  const { layout, files, gaps } = readStore(path);
  // The statements of an unread file would all seem dropped, or new.
  const unread = gaps.find((gap) => !files.some(({ file }) => join(path, file) === gap.path));
  if (unread) throw new Refusal(t('{0} cannot be compared: {1}.', unread.path, translate(unread.reason)));
  const documents = files.map((file) => ({ ...file, isUnsaved: false }));
  return { path, documents, entries: entriesOf(documents, layout), gaps };
}

/** The store that shares the most statements with a folder, if any does. */
export function mostSimilarStore<T extends Pick<ReadStore, 'entries' | 'kind'>>(
  folder: Pick<Folder, 'entries'>,
  stores: readonly T[],
): T | undefined {
  const keysOf = ({ entries }: Pick<Folder, 'entries'>): string[] =>
    entries.flatMap(({ statements }) => statements.map(({ text }) => statementKey(text)));
  const own = new Set(keysOf(folder));
  return stores
    .map((store) => ({ store, count: keysOf(store).filter((key) => own.has(key)).length }))
    .filter(({ store, count }) => store.kind === 'memory' && count > 0)
    .sort((a, b) => b.count - a.count)[0]?.store;
}

/** Text that is now in another file was moved by the rewrite, so no rename needs to be guessed. */
function withoutRenames(side: ComparedStore): ComparedStore {
  return {
    ...side,
    provenanceOf(statement) {
      const provenance = side.provenanceOf(statement);
      return provenance.isInRenamedFile ? UNTRACED : provenance;
    },
  };
}
