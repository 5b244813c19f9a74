// The last step of an audit: which statements are no longer true.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Workspace } from '../../agents/agent';
import { groupBy } from '../../language/groups';
import { translatedLanguage } from '../../language/locale';
import { mentionsIn, type Mention } from '../../language/mentions';
import { msg } from '../../language/translatable';
import type { KeptAnswers } from '../../opinions/kept-answers';
import type { CodeFacts } from '../../rules/code-facts';
import { newerNote } from '../../rules/newer-note';
import type { DatedNote, OutdatedResult, Revision } from '../../rules/outdated-rule';
import {
  defaultSeverity,
  urgencyOf,
  type Finding,
  type HealthRuleId,
  type RuleSettings,
  type Severity,
} from '../../rules/rule';
import { staleCode } from '../../rules/stale-code';
import { staleDate } from '../../rules/stale-date';
import { superseded } from '../../rules/superseded';
import { NO_CACHE, type Cache } from '../../transcripts/cache';
import type { Cancellation } from '../../transcripts/jobs';
import { repositoryOf } from '../../transcripts/repository';
import type { Transcripts } from '../../transcripts/sessions';
import { digestOf } from '../../transcripts/stamp';
import type { Memory } from '../memory-reading';
import type { Entry, Report, Statement, Store } from '../report';
import type { LearnedOf } from '../usage/ages';
import { codeFactsOf, type Repository } from './code-facts';
import { revisionsIn, type MessageSources } from './revisions';
import { modelFindingOn } from './truth-findings';

const RULES = [superseded, staleCode, staleDate, newerNote];
const HOUR_MS = 3_600_000;
/** After git ended early, the editor waits this many times as long as the attempt took. */
const RETRY_FACTOR = 10;
const HISTORY_CUT_SHORT = msg(
  'git could not read all of its history, so a removed file or name may be missed',
);

/** By id, the time by which each statement with no write on record was there. */
type FirstSeen = ReadonlyMap<string, number>;

/** What the code and the user's later messages show. Gathering it is slow, and applying it is quick. */
interface Proofs {
  readonly repositories: readonly CodeFacts[];
  readonly revisions: readonly Revision[];
  readonly firstSeen: FirstSeen;
  /** Changes whenever any of these does. */
  readonly revision: string;
}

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

/** Keeps the proofs between audits, so that the editor can show an audit first and gather them afterwards. */
export class OutdatedCheck {
  #last: { readonly scope: string; readonly proofs: Proofs } | undefined;
  #retryAt = 0;

  async gather(audited: Audited, jobs: Cancellation, known?: readonly CodeFacts[]): Promise<void> {
    const start = Date.now();
    const proofs = await proofsFor(audited, jobs, known);
    this.#last = { scope: scopeOf(audited), proofs };
    const hasFailed = !known && proofs.repositories.some(({ isComplete }) => !isComplete);
    if (hasFailed) this.#retryAt = Date.now() + RETRY_FACTOR * (Date.now() - start);
  }

  /** Gathers, and says whether that changed a finding. */
  async update(audited: Audited, jobs: Cancellation): Promise<boolean> {
    const old = this.#proofsOf(audited);
    await this.gather(audited, jobs, Date.now() < this.#retryAt ? old?.repositories : undefined);
    const fresh = this.#proofsOf(audited);
    if (old?.revision === fresh?.revision) return false;
    return !isDeepStrictEqual(withOutdated(audited, old), withOutdated(audited, fresh));
  }

  mark(audited: Audited): Report {
    return withOutdated(audited, this.#proofsOf(audited));
  }

  #proofsOf(audited: Audited): Proofs | undefined {
    return this.#last?.scope === scopeOf(audited) ? this.#last.proofs : undefined;
  }
}

function scopeOf({ memory: { locations } }: Audited): string {
  return JSON.stringify([locations.workspaces, locations.transcriptFolders]);
}

async function proofsFor(
  audited: Audited,
  jobs: Cancellation,
  known: readonly CodeFacts[] | undefined,
): Promise<Proofs> {
  const { report, memory, settings, cache } = audited;
  const firstSeen = firstSeenIn(audited);
  const notes = report.stores.flatMap((store) => notesIn(store, memory, firstSeen));
  const repositories = known ?? (await codeFactsFor(notes, audited, jobs));
  const isWanted = notes.length > 0 && settings.severity.superseded !== 'off';
  const revisions = isWanted
    ? await revisionsIn(messageSourcesOf(audited, notes), cache, jobs.checkCancelled)
    : [];
  const revision = digestOf(
    JSON.stringify([repositories.map((one) => one.revision), revisions, [...firstSeen]]),
  );
  return { repositories, revisions, firstSeen, revision };
}

async function codeFactsFor(
  notes: readonly ReportedNote[],
  { memory, settings, cache }: Audited,
  jobs: Cancellation,
): Promise<CodeFacts[]> {
  const searched = settings.severity.stale === 'off' ? [] : repositoriesOf(memory.locations.workspaces);
  const mentions: Mention[] = [];
  for (const { statement, isAboutWorkspace } of searched.length > 0 ? notes : []) {
    await jobs.checkCancelled();
    if (isAboutWorkspace) mentions.push(...mentionsIn(statement.text));
  }
  const repositories: CodeFacts[] = [];
  for (const repository of mentions.length > 0 ? searched : []) {
    const facts = await codeFactsOf(repository, mentions, { cache, jobs });
    if (facts) repositories.push(facts);
  }
  return repositories;
}

/** A save of its file does not make a statement new. The history is read again only after memory has changed. */
function firstSeenIn({ report, cache, dates }: Audited): FirstSeen {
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

export function messageSourcesOf(
  { memory, transcripts }: Pick<Audited, 'memory' | 'transcripts'>,
  notes: readonly ReportedNote[],
): MessageSources {
  return {
    locations: memory.locations,
    credentials: memory.credentials,
    transcripts,
    since: notes.reduce((first, { savedAt }) => Math.min(first, savedAt), Infinity),
    writers: new Set(notes.flatMap(({ statement }) => statement.written?.transcript ?? [])),
  };
}

/** The repositories in which git may run: none unless every workspace is trusted. */
export function repositoriesOf(workspaces: readonly Workspace[]): Repository[] {
  const folders = workspaces.every(({ trusted }) => trusted) ? workspaces.map(({ path }) => path) : [];
  return [
    ...groupBy(
      folders.filter((path) => existsSync(path)),
      (path) => repositoryOf(path).checkout,
    ),
  ]
    .filter(([root]) => existsSync(join(root, '.git')))
    .map(([root, inside]) => ({ root, folders: inside }));
}

function withOutdated(audited: Audited, proofs: Proofs | undefined): Report {
  const { report, memory, settings, answers } = audited;
  const severityOf = (rule: HealthRuleId): Severity | 'off' =>
    settings.severity[rule] ?? defaultSeverity(rule);
  const stores = report.stores.map((store) => {
    const notes = notesIn(store, memory, proofs?.firstSeen);
    const found = new Map<unknown, Finding>();
    const add = (
      statement: unknown,
      rule: HealthRuleId,
      result: Omit<Finding, 'rule' | 'severity' | 'rank'>,
    ): void => {
      const [severity, first] = [severityOf(rule), found.get(statement)];
      if (severity === 'off') return;
      // One proof is enough, and they come in the order of their strength. A model may still add a wording.
      if (!first) found.set(statement, { rule, severity, rank: 'normal', ...result });
      else if (result.wording)
        found.set(statement, { ...first, model: result.model, wording: result.wording });
    };
    for (const { at, rule, result } of proofs && notes.length > 0
      ? checked(store, notes, proofs, audited)
      : [])
      add(notes[at]?.statement, rule, result);
    const kept = answers.find((one) => one.store === store.path && !one.isEmpty);
    for (const note of kept ? notes : []) {
      const result = modelFindingOn(note, notes, kept);
      if (result) add(note.statement, result.rule, result);
    }
    const marked = withFindings(store, found);
    return { ...marked, entries: marked.entries.map((entry) => withFirstSeen(entry, proofs?.firstSeen)) };
  });
  const gaps = (proofs?.repositories ?? []).flatMap(({ root, isComplete }) =>
    isComplete ? [] : { path: root, reason: HISTORY_CUT_SHORT },
  );
  return { ...report, stores, gaps: [...report.gaps, ...gaps] };
}

/** A file's date changes with every note in it. */
function withFirstSeen(entry: Entry, times: FirstSeen | undefined): Entry {
  if (entry.written || !entry.modified) return entry;
  const time = entry.statements.reduce((first, { id }) => Math.min(first, times?.get(id) ?? first), Infinity);
  return time < Date.parse(entry.modified) ? { ...entry, firstSeen: new Date(time).toISOString() } : entry;
}

/** A rule's result on the note with the index `at`. */
interface Checked {
  readonly at: number;
  readonly rule: HealthRuleId;
  readonly result: Omit<OutdatedResult, 'note'>;
}

/** Comparing every statement with every later message takes a while, so the results are cached for the hour. */
function checked(
  store: Store,
  notes: readonly ReportedNote[],
  proofs: Proofs,
  { memory, settings, cache }: Audited,
): Checked[] {
  const now = Date.now();
  const rules = RULES.filter(({ id }) => settings.severity[id] !== 'off');
  const isBeingTyped = memory.stores.some(({ documents }) => documents.some(({ isUnsaved }) => isUnsaved));
  // Typed text may never be saved, and nothing translated is stored.
  const usable = isBeingTyped || translatedLanguage() ? NO_CACHE : cache;
  const memoryKey = [
    store.entries.map(({ file, hash }) => [file, hash]),
    notes.map((note) => [
      note.statement.line,
      note.writtenAt,
      note.savedAt,
      note.isAboutWorkspace,
      note.isFromElsewhere,
    ]),
  ];
  const key = digestOf(
    JSON.stringify([memoryKey, proofs.revision, rules.map(({ id }) => id), Math.floor(now / HOUR_MS)]),
  );
  const known = usable.get('outdated', store.path) as { key: string; results: Checked[] } | undefined;
  if (known?.key === key) return known.results;
  const indexes = new Map<DatedNote, number>(notes.map((note, at) => [note, at]));
  const results = rules.flatMap((rule) =>
    rule
      .check({ ...proofs, notes, now })
      .map(({ note, ...result }) => ({ at: indexes.get(note) ?? -1, rule: rule.id, result })),
  );
  const sources = results.flatMap(({ result: { proof } }) =>
    proof?.kind === 'message' ? proof.transcript : [],
  );
  usable.put('outdated', store.path, {
    value: { key, results },
    sources: [store.path, ...sources],
    containsText: true,
  });
  return results;
}

/** The statements of a memory store. People arrange instruction files freely, so those have none. */
export function notesIn(store: Store, memory: Memory, firstSeen?: FirstSeen): ReportedNote[] {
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

/** A `stale` finding with proof takes the place of one without. An entry with no new finding stays the same object. */
function withFindings(store: Store, found: ReadonlyMap<unknown, Finding>): Store {
  const marked = (statement: Statement): Statement => {
    const added = found.get(statement);
    const rest = statement.findings.filter(({ rule }) => rule !== added?.rule);
    if (!added || statement.kept || (added.rule !== 'stale' && rest.length < statement.findings.length))
      return statement;
    return { ...statement, findings: [...rest, added].sort((a, b) => urgencyOf(a) - urgencyOf(b)) };
  };
  const entries = store.entries.map((entry) =>
    entry.statements.some((one) => found.has(one))
      ? { ...entry, statements: entry.statements.map(marked) }
      : entry,
  );
  return { ...store, entries };
}
