// The statements that the checks for outdated notes look at, each with the time by which it was saved.
import type { KeptAnswers } from '../../opinions/kept-answers';
import type { DatedNote } from '../../rules/outdated-rule';
import type { RuleSettings } from '../../rules/rule';
import type { Cache } from '../../transcripts/cache';
import type { Transcripts } from '../../transcripts/sessions';
import { digestOf } from '../../transcripts/stamp';
import type { Memory } from '../memory-reading';
import type { Report, Statement, Store } from '../report';
import type { LearnedOf } from '../usage/ages';

/** By id, the time by which each statement with no write on record was there. */
export type FirstSeen = ReadonlyMap<string, number>;

/** An audit, up to its last step. */
export interface Audited {
  readonly report: Report;
  readonly memory: Memory;
  readonly transcripts: Transcripts;
  readonly settings: RuleSettings;
  readonly answers: readonly KeptAnswers[];
  readonly cache: Cache;
  /** Reads the stores' history. */
  readonly dates: () => LearnedOf;
}

export type ReportedNote = DatedNote & { readonly statement: Statement };

/** Saving a file does not make its statements new. The history is read again only after memory has changed. */
export function firstSeenIn({ report, cache, dates }: Audited): FirstSeen {
  const stores = report.stores.filter(({ kind }) => kind === 'memory');
  const entries = stores.flatMap((store) => store.entries);
  const undated = entries.flatMap(({ statements }) => statements.filter(({ written }) => !written?.time));
  if (undated.length === 0) return new Map();
  const key = digestOf([...entries.map(({ modified }) => modified), ...undated.map(({ id }) => id)].join());
  const known = cache.get('first-seen', 'all') as { key: string; times: FirstSeen } | undefined;
  if (known?.key === key) return known.times;
  const learnedOf = dates();
  const times = new Map(
    undated.flatMap((one) => {
      const learned = learnedOf(one);
      return learned ? [[one.id, Date.parse(learned.time)] as const] : [];
    }),
  );
  const sources = stores.map(({ path }) => path);
  cache.put('first-seen', 'all', { value: { key, times }, sources, containsText: false });
  return times;
}

/** The statements of a memory store. Instruction files are not checked, so they give none. */
export function datedNotesIn(store: Store, memory: Memory, firstSeen?: FirstSeen): ReportedNote[] {
  const { stores, workspaces } = memory.locations;
  const isOpen = workspaces.some(({ path }) => path === store.path);
  const shared = isOpen ? undefined : stores.find(({ path }) => path === store.path)?.shared;
  const parsed = memory.stores.find(({ path }) => path === store.path)?.entries ?? [];
  const byPlace = new Map(parsed.map((entry) => [`${entry.file}:${entry.line}:${entry.kind}`, entry]));
  return (store.kind === 'memory' ? store.entries : []).flatMap(
    ({ file, line, kind, modified, statements }) => {
      const entry = byPlace.get(`${file}:${line}:${kind}`);
      const lastSave = Date.parse(modified ?? '') || Date.now();
      return (entry ? statements : []).map((statement) => {
        // An edit may be what brought it up to date.
        const writtenAt = (!statement.edited && Date.parse(statement.written?.time ?? '')) || undefined;
        const isFromElsewhere = statement.learnedIn !== undefined;
        return {
          entry: entry as DatedNote['entry'],
          statement,
          writtenAt,
          savedAt: writtenAt ?? firstSeen?.get(statement.id) ?? lastSave,
          isAboutWorkspace:
            !isFromElsewhere && (!shared || (shared === 'by-project' && statement.written !== null)),
          isFromElsewhere,
        };
      });
    },
  );
}
