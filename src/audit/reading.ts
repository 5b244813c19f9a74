import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Locations } from '../agents/claude-code/locate';
import { expandHome } from '../agents/claude-code/paths';
import { settingNotices } from '../agents/claude-code/why-located';
import type { ParsedStatement } from '../memory/statements';
import type { Trace } from '../provenance/trace';
import type { ParsedStore } from '../provenance/tracer';
import type { Gap } from '../transcript/event';
import type { Sessions } from '../transcript/sessions';
import { auditStores, type Judging, type Known, type StoreDocuments } from './audit';
import { withHealth } from './health';
import type { Report } from './report';
import type { AuditRequest } from './request';
import type { StoreFile, UnparsedFile } from './store-files';

export interface ReadStore extends StoreDocuments {
  /** `text` is with unsaved edits, and `bytes` are those on disk. */
  readonly documents: readonly (StoreFile & { readonly isUnsaved: boolean })[];
}

/** One look at a workspace's stores, and the way into its transcripts. */
export interface Reading {
  readonly locations: Locations;
  /** Only those that exist. */
  readonly stores: readonly ReadStore[];
  /** By the path of their store. */
  readonly unparsed?: ReadonlyMap<string, readonly UnparsedFile[]>;
  /** Why no memory was found, if none was. */
  readonly likelyCauses?: readonly string[];
  readonly sessions: () => Sessions;
  readonly trace: (statement: ParsedStatement) => Trace;
  /** The same for other text, as if the stores held it: an earlier state, or a proposed one. */
  readonly over: (stores: readonly ParsedStore[]) => Reading['trace'];
  /** Puts what has been traced so far into the cache. `reportOf` does so by itself. */
  readonly save?: () => void;
  /** Of what was read so far. */
  readonly gaps: () => Gap[];
}

export function reportOf(
  reading: Omit<Reading, 'over'>,
  request: AuditRequest,
  trace: (statement: ParsedStatement) => Known = reading.trace,
): Report {
  const { locations, stores } = reading;
  const report: Report = {
    version: 1,
    stores: auditStores(stores, trace, judgingOf(reading, request)).map((store, at) =>
      withHealth(store, stores[at] ?? { documents: [], entries: [] }, trace, {
        settings: request.settings,
        workspaces: locations.workspaces,
      }),
    ),
    gaps: reading.gaps(),
    looked: locations.looked,
    transcriptFolders: locations.ownFolders,
    notices: settingNotices(locations),
    likelyCauses: reading.likelyCauses ?? [],
  };
  reading.save?.();
  return report;
}

export function judgingOf(
  { locations, stores }: Pick<Reading, 'locations' | 'stores'>,
  request: AuditRequest,
): Judging {
  const memory = stores.filter(({ kind }) => kind === 'memory');
  const roots = [...locations.workspaces, ...memory].map(({ path }) => path);
  return {
    settings: request.settings,
    kept: new Set(request.kept),
    isOnDisk: (path) => roots.some((root) => existsSync(resolve(root, expandHome(path, locations.home)))),
  };
}
