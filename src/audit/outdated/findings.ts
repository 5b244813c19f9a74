// Applies the rules for outdated notes, and adds their findings to a report.
import { translatedLanguage } from '../../language/locale';
import { msg } from '../../language/translatable';
import { newerNote } from '../../rules/newer-note';
import type { DatedNote, OutdatedResult } from '../../rules/outdated-rule';
import { defaultSeverity, urgencyOf, type Finding, type HealthRuleId, type Severity } from '../../rules/rule';
import { staleCode } from '../../rules/stale-code';
import { staleDate } from '../../rules/stale-date';
import { superseded } from '../../rules/superseded';
import { NO_CACHE } from '../../transcripts/cache';
import { digestOf } from '../../transcripts/stamp';
import type { Report, Statement, Store } from '../report';
import { datedNotesIn, type Audited, type ReportedNote } from './dated-notes';
import { withFirstSeen } from './outdated';
import type { Proofs } from './proofs';
import { modelFindingOn } from './truth-findings';

const RULES = [superseded, staleCode, staleDate, newerNote];
const HOUR_MS = 3_600_000;
const HISTORY_CUT_SHORT = msg(
  'git could not read all of its history, so a removed file or name may be missed',
);

export function withOutdated(audited: Audited, proofs: Proofs | undefined): Report {
  const { report, memory, settings, answers } = audited;
  const severityOf = (rule: HealthRuleId): Severity | 'off' =>
    settings.severity[rule] ?? defaultSeverity(rule);
  const stores = report.stores.map((store) => {
    const notes = datedNotesIn(store, memory, proofs?.firstSeen);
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
    const results = proofs && notes.length > 0 ? ruleResultsFor(store, notes, proofs, audited) : [];
    for (const { at, rule, result } of results) add(notes[at]?.statement, rule, result);
    const kept = answers.find((one) => one.store === store.path && !one.isEmpty);
    for (const note of notes) {
      const result = kept && modelFindingOn(note, notes, kept);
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

/** A rule's result on the note with the index `at`. */
interface NoteResult {
  readonly at: number;
  readonly rule: HealthRuleId;
  readonly result: Omit<OutdatedResult, 'note'>;
}

/** Comparing every statement with every later message takes a while, so the results are cached for the hour. */
function ruleResultsFor(
  store: Store,
  notes: readonly ReportedNote[],
  proofs: Proofs,
  { memory, settings, cache }: Audited,
): NoteResult[] {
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
  const known = usable.get('outdated', store.path) as { key: string; results: NoteResult[] } | undefined;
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
