// The few notes to look at first. Findings of every kind are weighed on one scale, by the harm that the note may do.
import type { RuleId } from '../rules/rule';
import type { Entry, Finding, Report, Statement, Store } from './report';

/** A note's most pressing finding. `list --json` and `check --json` print these. */
export interface Concern extends Finding {
  readonly store: string;
  readonly file: string;
  readonly line: number;
  /** The statement's id and text. Null for a finding on a file. */
  readonly id: string | null;
  readonly text: string | null;
}

interface Weighed {
  readonly concern: Concern;
  readonly note: string;
  readonly weight: number;
  readonly time: string;
}

/** More would be another list to work through. */
const MAX_CONCERNS = 3;

const BY_RANK = {
  warning: { urgent: 100, normal: 70, minor: 30 },
  info: { urgent: 60, normal: 20, minor: 10 },
};
/** A note that is no longer true misleads the agent, even where its finding is only an `info`. */
const BY_RULE: Readonly<Partial<Record<RuleId, number>>> = {
  superseded: 80,
  conflict: 50,
  stale: 50,
};
/** These findings mislead nobody, so they stay with their notes. */
const HOUSEKEEPING: ReadonlySet<RuleId> = new Set(['dead-link', 'unindexed']);
/** A wrong order does more harm than a wrong fact, and the index is in every session. These extras only break ties within a rank. */
const [HALTING, IN_INDEX] = [5, 3];

/** The most pressing first. Among equals, a note with more findings comes first, and then a newer one. */
export function concernsOf({ stores }: Pick<Report, 'stores'>): Concern[] {
  const notes = new Map<string, Weighed & { count: number }>();
  for (const weighed of stores.flatMap(weighedIn)) {
    if (weighed.concern.severity === 'info' && HOUSEKEEPING.has(weighed.concern.rule)) continue;
    const key = `${weighed.concern.store}\0${weighed.note}`;
    const known = notes.get(key);
    const worst = known && known.weight >= weighed.weight ? known : weighed;
    notes.set(key, { ...worst, count: (known?.count ?? 0) + 1 });
  }
  return [...notes.values()]
    .sort((a, b) => b.weight - a.weight || b.count - a.count || b.time.localeCompare(a.time))
    .slice(0, MAX_CONCERNS)
    .map(({ concern }) => concern);
}

function weighedIn(store: Store): Weighed[] {
  const onStatements = store.entries.flatMap((entry) =>
    entry.statements.flatMap((statement) => {
      const { id, line, text, findings, written, isCopy } = statement;
      return (isCopy ? [] : findings).map((finding) => ({
        concern: { store: store.path, file: entry.file, line, id, text, ...finding },
        note: noteOf(entry, statement),
        weight: weightOf(finding) + reachOf(store, entry, statement),
        time: written?.time ?? entry.modified ?? '',
      }));
    }),
  );
  const onFiles = store.findings.map((finding) => ({
    concern: { store: store.path, id: null, text: null, ...finding },
    note: finding.section ? `${finding.file}#${finding.section}` : finding.file,
    weight: weightOf(finding),
    time: '',
  }));
  return [...onStatements, ...onFiles];
}

/** An entry and its index line are one note. */
function noteOf(entry: Entry, { links, line }: Statement): string {
  if (entry.kind === 'index') return links[0] ?? `${entry.file}:${line}`;
  return entry.kind === 'section' ? `${entry.file}:${entry.line}` : entry.file;
}

function weightOf({ rule, severity, rank, other }: Finding): number {
  // Two facts under different titles may be about different things.
  return Math.max(BY_RANK[severity][rank], other?.apart ? 0 : (BY_RULE[rule] ?? 0));
}

function reachOf({ index }: Store, entry: Entry, { kind, line, halting }: Statement): number {
  // A statement is shown before the description or index line that sums it up.
  if (entry.kind === 'index' || kind === 'description') return (halting ? HALTING : 0) - 1;
  const isLoaded = entry.file === index?.file && line < (index.cutAt ?? Infinity);
  return (halting ? HALTING : 0) + (isLoaded ? IN_INDEX : 0);
}
