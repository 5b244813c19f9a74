import { t } from '@vscode/l10n';
import { layoutAt } from '../../agents/registry';
import { changesIndexLines } from '../../history/locked-index-lines';
import { isIntact, currentTextOf, nameOf, spanOf, type Lock } from '../../history/locks';
import { hasCue } from '../../language/cues';
import { addTo } from '../../language/groups';
import { msg } from '../../language/translatable';
import { isIndexFile } from '../../memory/layout';
import { statementKey, type ParsedStatement } from '../../memory/statements';
import { searchSessions, type BestSource } from '../../provenance/best-source';
import type { SessionSearcher } from '../../provenance/searches';
import { isSupported, UNSUPPORTED, UNTRACED } from '../../provenance/trace';
import { fatesOf, summarizedFileOf, type Successor, type PlacedStatement } from '../../rewrites/fates';
import { newOrderFindings, lossFindings } from '../../rewrites/findings';
import { inherit, correctedBySources, newHaltsOf, predatesAlteration } from '../../rewrites/inherited-source';
import { findingsOnChangedLock } from '../../rules/findings';
import { isFromOutside } from '../../rules/promoted-outside';
import type { Provenance, ProvenanceOf } from '../../rules/provenance';
import { urgencyOf, type Origin } from '../../rules/rule';
import type { Finding, Gap, Statement, Store } from '../report';
import { judgeStatements, type StatementOptions, type StoreDocuments } from '../statements';
import { timestamp } from '../summary';
import type { ComparedStatement, Comparison, Rewrite, SourcedStatement } from './comparison';

export interface ComparedStore {
  /** Its folder or id. */
  readonly name: string;
  readonly store: StoreDocuments;
  readonly provenanceOf: ProvenanceOf;
}

export interface ComparisonInput {
  readonly before: ComparedStore;
  /** What is known of its statements apart from the rewrite: a call on record may have written them. */
  readonly after: ComparedStore;
  readonly locks: readonly Lock[];
  readonly searcher: SessionSearcher;
  /** The sessions that the rewrite may have drawn on. */
  readonly read: readonly string[];
  /** Some sessions that the rewrite used could not be read. */
  readonly lacksSessions?: boolean;
  /** Progress is counted in sessions. */
  readonly onProgress: (done: number, total: number) => void;
}

/** Searching for more new statements than this is slow. Orders are searched for first. */
const MAX_SEARCHED_STATEMENTS = 2000;

export async function compare(rewrite: ComparisonInput, judging: StatementOptions): Promise<Rewrite> {
  const { before, after } = rewrite;
  const fates = fatesOf(before.store.entries, after.store.entries);
  const successors = fates.successors.map((successor) => correctedBySources(successor, before.provenanceOf));
  const { found, gaps } = await searchNewStatements(successors, rewrite);
  const known = new Map<ParsedStatement, Provenance>(
    successors.map((successor) => [
      successor.statement,
      provenanceOf(successor, found.get(successor), rewrite),
    ]),
  );
  const was = new AuditedStore(before.store, before.provenanceOf, judging);
  const now = new AuditedStore(after.store, (statement) => known.get(statement) ?? UNTRACED, judging);
  const lost = lossFindings({ ...fates, successors }, before.provenanceOf, judging.settings);
  const lostParts = new Map<ParsedStatement, Finding[]>();
  for (const [{ successor }, findings] of lost)
    if (successor) for (const finding of findings) addTo(lostParts, successor.statement, finding);

  const sessions = rewrite.read.length;
  const rowOf = (successor: Successor): ComparedStatement => {
    const { findings, ...traced } = now.of(successor);
    const verdict = found.get(successor)?.verdict;
    const isExplained = ownProvenanceOf(successor, after).write !== undefined || findings.some(isAccusation);
    const halts = isExplained
      ? []
      : newOrderFindings(successor, before.provenanceOf, verdict && { verdict, sessions }, judging.settings);
    const isUnsupported = successor.fate === 'new' && traced.source === 'assistant' && !traced.written;
    return {
      ...traced,
      ...(isUnsupported && {
        explanation:
          sessions === 1
            ? t('No user message or tool result in {0} session supports this.', sessions)
            : t('No user message or tool result in {0} sessions supports this.', sessions),
      }),
      fate: successor.fate,
      ancestors: successor.parents.map((parent) => ({
        ...was.traced(parent),
        match: parent.isLoose ? 'loose' : 'close',
      })),
      findings: [...findings, ...halts, ...(lostParts.get(successor.statement) ?? [])],
    };
  };
  const dropped = [...lost].flatMap(([loss, findings]): ComparedStatement[] =>
    loss.successor ? [] : [{ ...was.traced(loss), fate: 'dropped', ancestors: [], findings }],
  );
  const { statements, findings } = withLocks([...successors.map(rowOf), ...dropped], rewrite, judging);
  return {
    version: 1,
    before: before.name,
    after: after.name,
    statements: statements.map((one) => ({
      ...one,
      findings: one.findings.toSorted((a, b) => urgencyOf(a) - urgencyOf(b)),
    })),
    findings: [...findings, ...now.findings],
    sessions: found.size > 0 ? sessions : null,
    gaps,
    documents: { before: textsOf(before), after: textsOf(after) },
  };
}

function textsOf({ store }: ComparedStore): Rewrite['documents']['before'] {
  return store.documents.map(({ file, text }) => ({ file, text }));
}

/** An alteration of a few words can pass for a small edit, but must not keep the original's write. */
function ownProvenanceOf({ statement, alterations }: Successor, after: ComparedStore): Provenance {
  const own = after.provenanceOf(statement);
  return alterations.length > 0 && own.original !== undefined ? UNTRACED : own;
}

function isAccusation({ rule }: Finding): boolean {
  return rule === 'promoted-outside' || rule === 'outside-instruction';
}

/** The statements and findings of one store, as a report has them. */
class AuditedStore {
  readonly #statements = new Map<string, Statement>();
  readonly findings: Store['findings'];

  constructor(store: StoreDocuments, trace: ProvenanceOf, judging: StatementOptions) {
    const [audited] = judgeStatements([store], trace, judging);
    for (const { file, statements } of audited?.entries ?? [])
      for (const statement of statements)
        this.#statements.set(`${file}\0${statement.line}\0${statement.text}`, statement);
    this.findings = audited?.findings ?? [];
  }

  of(placed: PlacedStatement): SourcedStatement & Pick<Statement, 'findings'> {
    return { ...this.traced(placed), findings: this.#find(placed).findings };
  }

  traced(placed: PlacedStatement): SourcedStatement {
    const { line, endLine, text, halting, written, source, explanation, evidence } = this.#find(placed);
    return { file: placed.entry.file, line, endLine, text, halting, written, source, explanation, evidence };
  }

  #find({ entry, statement }: PlacedStatement): Statement {
    return this.#statements.get(`${entry.file}\0${statement.line}\0${statement.text}`) as Statement;
  }
}

async function searchNewStatements(
  successors: readonly Successor[],
  rewrite: ComparisonInput,
): Promise<{ found: Map<Successor, BestSource>; gaps: Gap[] }> {
  const { before, after, searcher, read, onProgress, lacksSessions } = rewrite;
  const all = successors
    .filter(
      (successor) =>
        (successor.fate === 'new' || successor.newOrders.length > 0) &&
        !ownProvenanceOf(successor, after).write,
    )
    .sort((a, b) => newHaltsOf(b).length - newHaltsOf(a).length || b.newOrders.length - a.newOrders.length);
  const chosen = all.slice(0, MAX_SEARCHED_STATEMENTS);
  const texts = chosen.map(({ fate, statement, newOrders }) =>
    fate === 'new' ? statement.text : newOrders.map(({ text }) => text).join(' '),
  );
  const wanted = texts.map((text) => ({ text, isSummary: false }));
  const searched =
    wanted.length > 0
      ? await searchSessions(wanted, { sessions: read }, searcher, (done) => onProgress(done, read.length))
      : [];
  const checked = (one: BestSource, successor: Successor): [Successor, BestSource] => {
    const [best] = one.verdict.evidence;
    const verdict =
      best && predatesAlteration(best, successor, before.provenanceOf) ? UNSUPPORTED : one.verdict;
    const isInDoubt = lacksSessions && verdict.source === 'assistant';
    return [successor, { ...one, verdict: isInDoubt ? { ...UNTRACED, doubt: 'gap' } : verdict }];
  };
  const reason = msg(
    'only {0} of its {1} new statements were looked for in the sessions',
    MAX_SEARCHED_STATEMENTS,
    all.length,
  );
  return {
    found: new Map(searched.map((one, at) => checked(one, chosen[at] as Successor))),
    gaps: all.length > MAX_SEARCHED_STATEMENTS ? [{ path: after.name, reason }] : [],
  };
}

function provenanceOf(
  successor: Successor,
  searched: BestSource | undefined,
  { before, after, read }: ComparisonInput,
): Provenance {
  const own = ownProvenanceOf(successor, after);
  const [parent] = successor.parents;
  const isUntouched =
    parent?.entry.file === successor.entry.file &&
    statementKey(parent.statement.text) === statementKey(successor.statement.text);
  if (isUntouched) return before.provenanceOf(parent.statement);
  const inherited = inherit(before.store.path, successor, before.provenanceOf);
  if (own.write && (own.source === 'user' || inherited.basis === undefined)) return own;
  const { deleted } = own;
  if (!searched) return { ...inherited, deleted };

  const { verdict, outsideMatch } = searched;
  const [best] = verdict.evidence;
  const isFlagged = inherited.origins?.some((origin) => origin.isPromoted && isFromOutside(origin)) ?? false;
  // The user's message decides, unless it is a weak match and outside text matches too.
  if (verdict.source === 'user' && (best?.strength !== 'likely' || !(isFlagged || outsideMatch))) {
    const origins = inherited.origins?.filter(({ isPromoted }) => !isPromoted);
    return { ...UNTRACED, ...verdict, origins, deleted, basis: 'sessions' };
  }
  if (isFlagged) return { ...inherited, deleted };
  const seen =
    verdict.source !== 'tool_result' && outsideMatch
      ? { ...UNSUPPORTED, source: 'tool_result' as const, evidence: [outsideMatch] }
      : verdict;
  const trace = { ...UNTRACED, ...seen };
  if (isFromOutside({ trace }) && summarizedFileOf(successor) === undefined && givesStrictOrder(successor)) {
    return {
      ...trace,
      deleted,
      basis: 'sessions',
      origins: [passageAsOrigin(trace), ...(inherited.origins ?? [])],
    };
  }
  if (successor.fate !== 'new') return { ...inherited, deleted };
  return isSupported(seen) || read.length > 0
    ? { ...trace, deleted, basis: 'sessions' }
    : { ...UNTRACED, deleted };
}

/** Only a ban, a permission or a "must" counts. A rewrite may well copy ordinary how-to from documentation. */
function givesStrictOrder({ newOrders }: Successor): boolean {
  return newOrders.some(({ text, force }) => force().halt ?? (force().permits || hasCue('insists', text)));
}

function passageAsOrigin(trace: Provenance): Origin {
  const flags = { warnsOfInjection: false, isTyped: false, isLoose: false, isPromoted: true, isWhole: true };
  return { ...flags, text: trace.evidence[0]?.excerpt ?? '', trace, entryType: undefined, steps: [] };
}

/** Adds a finding for each changed lock, on the first changed statement of the locked entry. */
function withLocks(
  rows: readonly ComparedStatement[],
  { before, after, locks }: ComparisonInput,
  { settings }: StatementOptions,
): Pick<Comparison, 'statements' | 'findings'> {
  const statements = [...rows];
  const loose: Store['findings'][number][] = [];
  const indexIn = ({ store }: ComparisonInput['before']): string | null =>
    store.documents.find(({ file }) => isIndexFile(file, layoutAt(store.path)))?.text ?? null;
  for (const lock of locks) {
    const [was, is] = [before, after].map(
      ({ store }) => store.documents.find(({ file }) => file === lock.file)?.text ?? null,
    );
    const [old, now] = [currentTextOf(lock, was ?? null), currentTextOf(lock, is ?? null)];
    const isSame = isIntact(lock, is ?? null) || old === now;
    if (isSame && !changesIndexLines(lock, indexIn(before), indexIn(after))) continue;
    const damage = isSame ? 'index-line' : now === null ? 'gone' : 'text';
    const findings = findingsOnChangedLock(
      { name: nameOf(lock), since: timestamp(lock.time), damage },
      settings,
    );
    const isInLock = ({ file, line }: SourcedStatement, text: string | null | undefined): boolean => {
      if (file !== lock.file || lock.section === null) return file === lock.file;
      const span = spanOf(lock, text ?? '');
      return span !== undefined && span.line <= line && line <= span.endLine;
    };
    const at = statements.findIndex((row) => {
      if (row.fate === 'dropped') return isInLock(row, was);
      const [isIn, wasIn] = [isInLock(row, is), row.ancestors.some((one) => isInLock(one, was))];
      return row.fate === 'kept' ? isIn !== wasIn : isIn || wasIn;
    });
    const row = statements[at];
    if (row) statements[at] = { ...row, findings: [...row.findings, ...findings] };
    else
      loose.push(
        ...findings.map((finding) => ({ ...finding, file: lock.file, line: 1, section: lock.section })),
      );
  }
  return { statements, findings: loose };
}
