import { join } from 'node:path';
import { layoutAt } from '../../agents/registry';
import type { StoreHistory } from '../../history/store-history';
import { contentOf, linesOnlyIn, statementsOnlyIn } from '../../memory/content';
import { linesOf } from '../../memory/document';
import { bodyOf, withoutBookkeeping } from '../../memory/entries';
import { isIndexFile, type Layout } from '../../memory/layout';
import { isPromotionMarker, withoutCitation } from '../../memory/promotions';
import { parseMemory, statementKey, type ParsedStatement } from '../../memory/statements';
import { urgencyOf, type RuleSettings } from '../../rules/rule';
import type { Inheritance } from '../recall/inheritance';
import type { Finding, Report, Source, Statement, Store } from '../report';
import { withCopiesMarked } from './copied-changes';
import { rulesDroppedByAgent, type DroppedRules } from './dropped-rules';
import { loggedChange, unreviewedChange, type FoundChange, type Sides } from './file-versions';
import type { Authorship, Change, ChangedStatement, Review, VanishedFiles } from './review';

export interface StoreUnderReview {
  readonly history: StoreHistory;
  readonly kind: Store['kind'];
  /** The source of a statement that is gone. */
  readonly sourceOf: (file: string, text: string) => Source;
  readonly inheritance: Inheritance;
  readonly settings: RuleSettings;
}
/** This many files, found missing within `AT_ONCE_MS` of each other, count as having vanished at once. */
const SEVERAL = 2;
const AT_ONCE_MS = 60_000;

export function reviewOf(stores: readonly StoreUnderReview[], report: Report): Review {
  const [changes, logged, vanished]: [Change[], Change[], VanishedFiles[]] = [[], [], []];
  for (const reviewed of stores) {
    const { history } = reviewed;
    const audited = report.stores.find(({ path }) => path === history.store);
    const open: (FoundChange & { file: string })[] = [];
    for (const [file, all] of history.files) {
      const [found, noReview] = [unreviewedChange(history, all), loggedChange(history, all)];
      if (found) open.push({ ...found, file });
      // What git brought back with the agent's change still in it does need review.
      if (noReview && !(found && noReview.by.writer === 'git'))
        logged.push(changeOf(reviewed, audited, file, noReview));
    }
    const dropped = rulesDroppedByAgent(reviewed, open, report);
    const files = new Set(open.map(({ file }) => file));
    const own = open.map((found) => changeOf(reviewed, audited, found.file, found, { dropped, files }));
    for (const change of withCopiesMarked(own, audited, history.layout)) changes.push(change);
    vanished.push(...vanishedIn(history, own));
  }
  return { changes: changes.sort(byUrgency), logged: logged.sort(byUrgency), vanished };
}

function notesOnlyIn(text: string | null, other: string | null, layout: Layout): readonly ParsedStatement[] {
  return withoutBookkeeping({ ...parseMemory(text ?? ''), statements: statementsOnlyIn(text, other) }, layout)
    .statements;
}

function changeOf(
  reviewed: StoreUnderReview,
  audited: Store | undefined,
  file: string,
  found: FoundChange,
  { dropped, files }: { dropped?: DroppedRules; files?: ReadonlySet<string> } = {},
): Change {
  const { history, sourceOf, inheritance, settings } = reviewed;
  const { before, after, kind, by } = found;
  const inFile = (audited?.entries ?? []).flatMap((entry) => (entry.file === file ? entry.statements : []));
  const statements = new Map(inFile.map((statement) => [statementKey(statement.text), statement]));
  /** The audit may have split this statement, to separate the agent's lines from those typed next to them. */
  const auditOf = ({ line, endLine, text }: ParsedStatement): Statement | undefined =>
    statements.get(statementKey(text)) ??
    inFile.find((one) => one.written && one.line >= line && one.endLine <= endLine);
  const [addedStatements, removedStatements] = [
    notesOnlyIn(after, before, history.layout),
    notesOnlyIn(before, after, history.layout),
  ];
  const rewrite = by.writer === 'none' || by.writer === 'partly-agent' ? inheritance : undefined;
  const asAdded = (statement: ParsedStatement): ChangedStatement => {
    const { line, text } = statement;
    const { source = 'unknown', findings = [], written, edited, basis, copies } = auditOf(statement) ?? {};
    // A note that is new in several files is flagged once.
    const shownIn = copies?.[0]?.file ?? file;
    if (shownIn !== file && files?.has(shownIn)) return { line, text, source, findings: [] };
    const inherited =
      (written && !edited) || basis === 'editor' ? undefined : rewrite?.ofAdded(file, text, settings);
    // People write rules into instruction files all the time.
    const isOpen = findings.length === 0 && basis !== 'prompts' && reviewed.kind === 'memory';
    return { line, text, source, ...inherited, findings: isOpen ? (inherited?.findings ?? []) : findings };
  };
  const asRemoved = ({ line, text }: ParsedStatement): ChangedStatement => {
    const inherited = rewrite?.ofRemoved(file, text, settings) ?? dropped?.(file, text);
    return { line, text, findings: [], ...inherited, source: inherited?.source ?? sourceOf(file, text) };
  };
  const [added, removed] = [addedStatements.map(asAdded), removedStatements.map(asRemoved)];
  const [first] = [
    ...added.filter(({ findings }) => findings.some(({ severity }) => severity === 'warning')),
    ...bodyOf(addedStatements).slice(0, 1).map(asAdded),
    ...added,
    ...bodyOf(removedStatements).slice(0, 1).map(asRemoved),
  ];
  const findings = [
    ...[...added, ...removed].flatMap((one) => one.findings),
    ...looseFindings(audited, file, found, history.layout),
  ];
  return {
    store: history.store,
    storeKind: reviewed.kind,
    file,
    path: join(history.store, file),
    kind,
    unread: history.latest(file)?.unread,
    version: history.latest(file)?.id ?? '',
    ...by,
    ...(rewrite && promotionIn(found, addedStatements.map(auditOf), history.layout)),
    source: first?.source ?? 'unknown',
    findings: findings.sort((a, b) => urgencyOf(a) - urgencyOf(b)),
    added,
    removed,
  };
}

/** A job that promotes notes leaves no record, but each of its lines cites a write that is on record. */
function promotionIn(
  { before, after }: Sides,
  added: readonly (Statement | undefined)[],
  layout: Layout,
): Pick<Authorship, 'writer' | 'written'> | undefined {
  const isPromoted = (line: string): boolean => withoutCitation(line).citation !== undefined;
  const isTraced = (one: Statement | undefined): boolean => one?.written?.background === true && !one.edited;
  const lines = linesOnlyIn(after, before, layout);
  const written = added.findLast(isTraced)?.written;
  if (!written || !lines.some(isPromoted)) return undefined;
  const isWhole =
    added.every(isTraced) &&
    lines.every((line) => isPromoted(line) || isPromotionMarker(line) || line.startsWith('#')) &&
    linesOnlyIn(before, after, layout).length === 0;
  return { writer: isWhole ? 'agent' : 'partly-agent', written };
}

/** The findings on new lines that are not statements, and those on a file that is gone. */
function looseFindings(
  audited: Store | undefined,
  file: string,
  { before, after }: Sides,
  layout: Layout,
): Finding[] {
  const own = (audited?.findings ?? []).filter((finding) => finding.file === file);
  if (own.length === 0) return [];
  const [old, lines] = [new Set(contentOf(before, layout)), linesOf(after ?? '')];
  return own
    .filter(({ line }) => !old.has(lines[line - 1]?.trimEnd() ?? ''))
    .map(({ rule, severity, rank, message }) => ({ rule, severity, rank, message }));
}

/** A file that came back under another name was only renamed, and one whose statements all moved was merged. */
function vanishedIn(history: StoreHistory, changes: readonly Change[]): VanishedFiles[] {
  const arrived = new Set(
    changes.flatMap(({ kind, file }) => (kind === 'added' ? history.latest(file)?.hash : [])),
  );
  const gone = changes
    .filter(
      ({ removed }) => removed.length === 0 || removed.some(({ relatives = [] }) => relatives.length === 0),
    )
    .filter(({ kind, file }) => kind === 'deleted' && !arrived.has(history.files.get(file)?.at(-2)?.hash))
    .map(({ file, time }) => ({ file, time: Date.parse(time) }))
    .sort((a, b) => a.time - b.time);
  const files = gone
    .filter(({ time }, at) =>
      [gone[at - SEVERAL + 1], gone[at + SEVERAL - 1]].some(
        (other) => other && Math.abs(other.time - time) <= AT_ONCE_MS,
      ),
    )
    .map(({ file }) => file);
  return files.length > 0 ? [{ store: history.store, files }] : [];
}

/** The index only repeats the rest, so it comes after other changes of the same urgency. */
function byUrgency(a: Change, b: Change): number {
  const urgency = ({ findings: [worst] }: Change): number =>
    worst?.severity === 'warning' ? urgencyOf(worst) : 9;
  return (
    urgency(a) - urgency(b) ||
    Number(a.copyOf !== undefined) - Number(b.copyOf !== undefined) ||
    Number(isIndexFile(a.file, layoutAt(a.store))) - Number(isIndexFile(b.file, layoutAt(b.store))) ||
    b.time.localeCompare(a.time) ||
    a.path.localeCompare(b.path)
  );
}
