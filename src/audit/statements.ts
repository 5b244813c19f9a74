import { noteFinder, type FileLine, type Note } from '../agents/notes';
import { agentIdAt } from '../agents/registry';
import { statementId } from '../history/statement-id';
import { editOf } from '../language/comparison/small-edits';
import { haltOf } from '../language/halting';
import { masked, maskedPart } from '../language/secrets';
import type { Translatable } from '../language/translatable';
import { linesOf, type MemoryDocument } from '../memory/document';
import { bodyOf, type EntryStatement, type ParsedEntry } from '../memory/entries';
import { isExplanation } from '../memory/explanations';
import { statementKey, withLeadIn, type ParsedStatement } from '../memory/statements';
import type { ParsedStore } from '../provenance/current-statements';
import type { LineageStep, Trace } from '../provenance/trace';
import { findingsOn, findingsOnEdited, findingsOnLine } from '../rules/findings';
import { mentionsOfInjection, warnsOfInjection } from '../rules/injection-warnings';
import type { Provenance } from '../rules/provenance';
import { isWarning, urgencyOf, type RuleSettings } from '../rules/rule';
import { explanationOf } from './explanation';
import { entryHash } from './fingerprints';
import { secondOpinionOf } from './opinion';
import { evidenceOf, passageOf, placeOf, spokenPassageOf } from './places';
import type { Ancestor, Entry, Evidence, Searched, Statement, Store } from './report';

export interface StoreDocuments extends ParsedStore {
  readonly agent?: string | undefined;
  readonly label: Translatable;
  readonly kind: Store['kind'];
  readonly documents: readonly (MemoryDocument & { readonly modified?: Date })[];
  readonly notes?: readonly Note[];
  /** Some of its files were left out. */
  readonly isPartial?: boolean;
}

export interface StatementOptions {
  readonly settings: RuleSettings;
  readonly kept: ReadonlySet<string>;
  readonly isOnDisk: (path: string) => boolean;
}

/** Applies the rules to each statement, and builds the stores of a report. */
export function judgeStatements(
  stores: readonly StoreDocuments[],
  trace: (statement: ParsedStatement) => Provenance,
  judging: StatementOptions,
): Store[] {
  const lineToday = lineFinder(stores);
  return stores.map(({ agent, path, label, kind, documents, entries, notes = [] }) => {
    const noteAt = noteFinder(notes);
    const files = new Map(
      documents.map((document) => [document.file, { ...document, loose: lineFindings(document, judging) }]),
    );
    const mentions = new Map(
      entries
        .filter(({ kind }) => kind === 'topic')
        .map(({ file, statements }) => [file, mentionsOfInjection(statements)]),
    );

    const statementOf = (entry: ParsedEntry, parsed: EntryStatement): Statement => {
      const { kind, line, endLine, text, links } = parsed;
      const ownNote = noteAt({ file: entry.file, line });
      const traced = withoutOwnCopies(
        trace(parsed),
        (step) => step.store === path && ownNote === noteAt({ file: step.file, line: lineToday(step) ?? 0 }),
      );
      const edit = traced.original === undefined ? undefined : editOf(traced.original, text);
      // Only the agent's own words are judged, whatever an edit has put beside them.
      const judged = edit?.kept ?? text;
      const judgedHalt = haltOf(withLeadIn({ ...parsed, text: judged }));
      const halt = haltOf(text) ?? judgedHalt;
      const id = statementId(path, entry.file, text);
      const onDisk = (traced.origins?.map(({ trace }) => trace) ?? [traced])
        .flatMap(({ search }) => [...(search?.unseenDetails ?? [])])
        .filter(judging.isOnDisk);
      const note = entry.kind === 'index' ? links : [entry.file];
      const subject = {
        text: judged,
        halt: judgedHalt,
        isHypothetical: parsed.isHypothetical,
        entryType: entry.type,
        onDisk,
        warnsOfInjection: warnsOfInjection(
          judged,
          note.flatMap((file) => mentions.get(file) ?? []),
        ),
      };
      const findingsFor = (provenance: Provenance): Statement['findings'] =>
        edit
          ? findingsOnEdited({ ...subject, ...provenance }, text, edit, judging.settings)
          : findingsOn({ ...subject, ...provenance }, judging.settings);
      const onSource = findingsFor(traced);
      const findings = [...onSource, ...takeFindings(files.get(entry.file)?.loose, line, endLine)];
      const kept = judging.kept.has(id);
      const lifted =
        traced.opinion && !kept
          ? findingsFor(traced.opinion.local).filter(isWarning).length - onSource.filter(isWarning).length
          : 0;
      const learnedIn = ownNote?.learnedIn ?? traced.write?.otherProject;
      return {
        id,
        kind,
        line,
        endLine,
        text,
        ...(parsed.bannedBy !== undefined && { bannedBy: masked(parsed.bannedBy) }),
        halting: halt !== undefined,
        haltKind: halt?.kind ?? null,
        orders:
          haltOf(withLeadIn(parsed))?.clauses.map((clause) => maskedPart(clause, withLeadIn(parsed))) ?? [],
        links,
        written: traced.write ? placeOf(traced.write) : null,
        edited: traced.original !== undefined,
        original: traced.original ?? null,
        source: traced.source,
        doubt: traced.doubt ?? null,
        basis: traced.basis ?? (traced.write ? 'transcript' : null),
        explanation: explanationOf(traced, traced.basis, traced.origins?.[0]),
        evidence: distinct(traced.evidence.map(evidenceOf)),
        searched: searchedOf(traced),
        lineage: traced.lineage.map((step) => ancestorOf(step, lineToday(step))),
        opinion: secondOpinionOf(traced, lifted),
        findings: kept ? [] : findings.sort((a, b) => urgencyOf(a) - urgencyOf(b)),
        kept,
        ...copiesOf({ file: entry.file, line }, ownNote),
        ...(learnedIn !== undefined && { learnedIn }),
      };
    };

    const entryOf = (entry: ParsedEntry): Entry => {
      const { file, kind, title, line, endLine } = entry;
      const statements = entry.statements.map((statement) => statementOf(entry, statement));
      const body = bodyOf(statements);
      const own = body.length > 0 ? body : statements;
      const main = own.filter(({ text }) => !isExplanation(text, entry.layout));
      const first =
        own.find(({ written }) => written !== null) ??
        own.find(({ basis }) => basis === 'prompts' || basis === 'rewrite');
      return {
        file,
        kind,
        title,
        line,
        endLine,
        hash: entryHash(entry),
        description: entry.description ?? null,
        type: entry.type ?? null,
        modified: files.get(file)?.modified?.toISOString() ?? null,
        written: first?.written ?? null,
        source: first?.source ?? 'unknown',
        sources: [...new Set((main.length > 0 ? main : own).map(({ source }) => source))],
        locked: false,
        statements,
      };
    };

    const audited = entries.map(entryOf);
    const findings = [...files.values()].flatMap(({ loose }) => [...loose.values()].flat());
    return { agent: agent ?? agentIdAt(path), path, label, kind, entries: audited, findings };
  });
}

/** One job made a note's copies from the same sessions, so only one that a call wrote is a step towards another. */
function withoutOwnCopies(traced: Provenance, isOwnCopy: (step: LineageStep) => boolean): Provenance {
  if (!traced.write?.isInferred) return traced;
  const isByCall = ({ write }: LineageStep): boolean => write !== undefined && !write.isInferred;
  return { ...traced, lineage: traced.lineage.filter((step) => isByCall(step) || !isOwnCopy(step)) };
}

function copiesOf(own: FileLine, note: Note | undefined): Pick<Statement, 'copies' | 'isCopy'> {
  const copies = note?.copies.map(({ file, line }) => ({ file, line })) ?? [];
  if (copies.length < 2) return {};
  return copies[0]?.file === own.file && copies[0].line === own.line ? { copies } : { copies, isCopy: true };
}

type LineFindings = Map<number, Store['findings']>;

/** Findings on lines, by line. Those on a line with no statement become findings of the store. */
function lineFindings({ file, text }: MemoryDocument, { settings }: StatementOptions): LineFindings {
  const found: LineFindings = new Map();
  linesOf(text).forEach((content, index) => {
    const findings = findingsOnLine(content, settings);
    if (findings.length > 0)
      found.set(
        index + 1,
        findings.map((finding) => ({ ...finding, file, line: index + 1 })),
      );
  });
  return found;
}

function takeFindings(loose: LineFindings | undefined, line: number, endLine: number): Statement['findings'] {
  const taken: Statement['findings'][number][] = [];
  for (let at = line; at <= endLine && loose?.size; at++) {
    taken.push(
      ...(loose.get(at) ?? []).map(({ rule, severity, rank, message }) => ({
        rule,
        severity,
        rank,
        message,
      })),
    );
    loose.delete(at);
  }
  return taken;
}

function searchedOf({ search, source, possibleSource }: Trace): Searched | null {
  if (!search) return null;
  const { userMessages, toolResults, transcripts } = search;
  const firstSaid = search.quotes.find(({ seen }) => seen.model)?.seen.model ?? search.firstSaid;
  return {
    userMessages,
    toolResults,
    transcripts,
    nearest: source === 'assistant' || source === 'unknown' ? distinct(search.nearest.map(passageOf)) : [],
    possibleSource: possibleSource ? passageOf(possibleSource) : null,
    firstSaid: firstSaid ? spokenPassageOf(firstSaid) : null,
    relays: search.relays.map(spokenPassageOf),
  };
}

/** A file that was read twice is one piece of evidence. */
function distinct<T extends Pick<Evidence, 'source' | 'excerpt'>>(passages: readonly T[]): T[] {
  return passages.filter(
    (one, at) =>
      at === passages.findIndex(({ source, excerpt }) => source === one.source && excerpt === one.excerpt),
  );
}

function ancestorOf({ store, file, text, write }: LineageStep, line: number | undefined): Ancestor {
  return { store: store ?? null, file, text, written: write ? placeOf(write) : null, line: line ?? null };
}

function lineFinder(stores: readonly ParsedStore[]): (step: LineageStep) => number | undefined {
  const key = (store: string | undefined, file: string, text: string): string =>
    `${store ?? ''}\0${file}\0${statementKey(text)}`;
  const lines = new Map(
    stores.flatMap(({ path, entries }) =>
      entries.flatMap(({ file, statements }) =>
        statements.map(({ text, line }) => [key(path, file, text), line] as const),
      ),
    ),
  );
  return ({ store, file, text }) => lines.get(key(store, file, text));
}
