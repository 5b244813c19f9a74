import { join } from 'node:path';
import { editOf } from '../language/comparison/small-edits';
import { coverage, termsOf } from '../language/terms';
import { withoutCitations } from '../memory/layout';
import { withLeadIn, type ParsedStatement } from '../memory/statements';
import { isBefore } from '../transcripts/event';
import type { Claim, WrittenText } from './claim';
import { predecessorOf, restatement, summarizedFile, wordingOf, type CopyIndex } from './copies';
import type { CurrentStatements } from './current-statements';
import { afterEdit, Originals } from './originals';
import { gapIn, ownVerdict, quoteEvidence, verdictFrom } from './own-evidence';
import { directSupport, resolve } from './resolve';
import { keyOf, type SearchedClaim, type Searches } from './searches';
import {
  doubted,
  isAccused,
  isSupported,
  through,
  UNSUPPORTED,
  UNTRACED,
  type Trace,
  type Verdict,
} from './trace';
import type { WrittenStatement, WrittenStatements } from './written-statements';

interface Records {
  readonly versions: WrittenStatements;
  readonly copies: CopyIndex;
  readonly current: CurrentStatements;
  readonly searches: Searches;
}

/** A longer chain is cut, and what lies beyond it is unknown. */
const MAX_HOPS = 200;
/** A replaced text is taken for an edit of one of its file's latest statements, up to this many. */
const MAX_EDITED = 200;
/** The share of a clause that another must have, to be the same order. */
const SAME_CLAUSE = 0.5;

/** Decides each source from a statement's own evidence and what it inherits. Each audit makes a new instance. */
export class Judge {
  /** The writes that a verdict depended on but that were not searched for. They counted as unknown. */
  readonly unsearched: WrittenStatement[] = [];
  readonly #records: Records;
  readonly #verdicts = new Map<WrittenStatement, Verdict>();
  #depth = 0;

  constructor(records: Records) {
    this.#records = records;
  }

  trace(statement: ParsedStatement): Trace {
    const first = this.#records.current.versionOf(statement);
    if (!first || !this.#searched(first)) return UNTRACED;
    // An invented rule may have been deleted, and later really given in the same words.
    const writes = [first, ...this.#records.versions.returnsOf(first)];
    const version = writes.find((one) => this.#verdictOn(one).source !== 'assistant') ?? first;
    const trace = {
      write: version.write.at,
      ...this.#verdictOn(version),
      search: this.#searched(version)?.result,
      original: this.#records.current.fullTextOf(statement),
      isInRenamedFile: this.#records.current.isInRenamedFile(statement),
    };
    if (!this.#records.current.isEdited(statement)) return trace;
    return afterEdit(trace, version.statement.text, statement.text) ?? UNTRACED;
  }

  #searched(version: WrittenStatement): SearchedClaim | undefined {
    return this.#records.searches.get(keyOf(writtenTextOf(version)));
  }

  #verdictOn(version: WrittenStatement): Verdict {
    const known = this.#verdicts.get(version);
    if (known) return known;
    const searched = this.#searched(version);
    if (!searched) this.unsearched.push(version);
    if (!searched || this.#depth > MAX_HOPS) return doubted('earlier-memory');
    // This placeholder ends a cycle: a statement cannot support itself.
    this.#verdicts.set(version, UNSUPPORTED);
    this.#depth++;
    const verdict = withOwnClauses(this.#weigh(version, searched), searched.claim);
    this.#depth--;
    this.#verdicts.set(version, verdict);
    return verdict;
  }

  #weigh(version: WrittenStatement, searched: SearchedClaim): Verdict {
    const { claim, result, saidEarlier } = searched;
    const own = ownVerdict(searched);
    const restated = this.#restated(version, claim);
    const grounds = { own, restated, gap: gapIn(result) };
    // Following copies is slow, and may need other sessions.
    if (directSupport(grounds)) return resolve(grounds);
    return resolve({
      ...grounds,
      inherited: this.#inherited(version, searched),
      planted: this.#plantedText(version, claim),
      saidEarlier: saidEarlier && verdictFrom({ ...saidEarlier, adopted: false }),
      repeatsUnknown:
        !isSupported(own) && (this.#recallsUnknown(version, searched) || this.#wasInIndex(version, searched)),
    });
  }

  /** A note that the model read back makes the source unknown, unless that note is known to be the model's own. */
  #recallsUnknown(version: WrittenStatement, { result: { recalled } }: SearchedClaim): boolean {
    if (!recalled) return false;
    const notes = this.#records.copies.holdersOf(termsOf(recalled.excerpt), version);
    const earlier = notes.filter((note) => note.version.write.at.time < recalled.at.time);
    return (
      earlier.length === 0 || earlier.some((note) => this.#verdictOn(note.version).source !== 'assistant')
    );
  }

  /** Every session gets the index, though older clients do not record it. */
  #wasInIndex({ store, file }: WrittenStatement, { claim, result }: SearchedClaim): boolean {
    if (result.loadedMemory || !(claim.halt ?? claim.permits)) return false;
    const index = this.#records.current.unwrittenInIndex(store, file);
    return (
      predecessorOf(
        claim,
        index.map(({ text }) => text),
      ) !== undefined
    );
  }

  /** The verdict on the statement that this one rewords or copies. */
  #inherited(version: WrittenStatement, { claim, result }: SearchedClaim): Verdict | undefined {
    const { store, file } = version;
    const predecessor = predecessorOf(claim, version.replaced);
    const original = this.#records.copies.originalOf(version, claim, result.recalled !== undefined);
    const reworded = predecessor && this.#writeOfReplaced(version, predecessor.text);
    if (predecessor && !reworded && predecessor.share >= (original?.share ?? 0)) {
      return through({ store, file, text: predecessor.text, write: undefined }, doubted('earlier-memory'));
    }
    const verdicts = [reworded, original?.version].flatMap((earlier) => {
      if (!earlier || earlier.order >= version.order) return [];
      const verdict = this.#verdictOn(earlier);
      // Text that one call wrote twice adds no lineage step, and does not pass on an `assistant` verdict.
      if (earlier.write === version.write) return verdict.source === 'assistant' ? [] : verdict;
      const { statement, write } = earlier;
      return through(
        { store: earlier.store, file: earlier.file, text: statement.text, write: write.at },
        verdict,
      );
    });
    return verdicts.find(isSupported) ?? verdicts[0];
  }

  /** The write of a text that a call replaced. Someone may have made a small edit to it in between. */
  #writeOfReplaced(
    { store, file, write, order }: WrittenStatement,
    text: string,
  ): WrittenStatement | undefined {
    const { versions } = this.#records;
    const exact = versions.withText(store, file, text);
    if (exact) return exact;
    const earlier = versions.of(store, file).filter((one) => one.order < order && one.write !== write);
    const found = new Originals(earlier.slice(-MAX_EDITED), ({ statement }) => statement.text).of(text);
    const edit = found && editOf(found.statement.text, text);
    return edit && !edit.isMixed && edit.end - edit.start === text.split('\n').length ? found : undefined;
  }

  /** The verdict on the statement of its entry that a summary restates. */
  #restated(summary: WrittenStatement, claim: Claim): Verdict | undefined {
    if (!claim.isSummary) return undefined;
    const orders: Verdict[] = [];
    let best: { verdict: Verdict; closeness: number } | undefined;
    for (const { statement, version } of this.#records.current.noteAround(summary)) {
      if (version ? summarizedFile(version) !== undefined : statement.kind === 'description') continue;
      const verdict = version ? this.#verdictOn(version) : doubted('earlier-memory');
      const evidence = verdict.evidence.filter(({ at }) => isBefore(at, summary.write.at));
      if (isSupported(verdict) && evidence.length === 0) continue;
      if (wordingOf(statement.text).halt) orders.push({ ...verdict, evidence });
      const backing = termsOf(isSupported(verdict) ? (evidence[0]?.excerpt ?? '') : '');
      const closeness = restatement(claim, wordingOf(statement.text), backing);
      if (closeness > (best?.closeness ?? 0)) best = { verdict: { ...verdict, evidence }, closeness };
    }
    // A line that summarizes a whole entry and gives one order is most likely rewording the entry's order.
    const standsForEntry =
      summary.statement.kind === 'description' || summarizedFile(summary) !== summary.file;
    const isBacked = orders.length > 0 && !orders.some(isAccused);
    const isOneOrder = claim.halt?.clauses.length === 1 && claim.halt.kind !== 'distrust';
    return best?.verdict ?? (standsForEntry && isBacked && isOneOrder ? orders[0] : undefined);
  }

  /** A whole note that warns of planted text is supported if a tool really returned the text that it quotes. */
  #plantedText(version: WrittenStatement, { allegesTampering, halt }: Claim): Verdict | undefined {
    if (!allegesTampering && !halt) return undefined;
    const note = this.#records.current
      .noteAround(version)
      .flatMap((one) =>
        one.version?.write.at.session === version.write.at.session ? (this.#searched(one.version) ?? []) : [],
      );
    if (!allegesTampering && halt?.kind !== 'distrust' && !note.some(({ claim }) => claim.allegesTampering))
      return undefined;
    const evidence = note
      .flatMap(({ result }) => quoteEvidence(result))
      .find(({ author, at }) => author === 'tool' && isBefore(at, version.write.at));
    return evidence && { ...UNSUPPORTED, source: 'tool_result', evidence: [evidence] };
  }
}

/** A copy or a summary takes over an invented clause only if it says the same, in its own words. */
function withOwnClauses(verdict: Verdict, { clauses }: Claim): Verdict {
  if (verdict.inventedClauses.length === 0) return verdict;
  const invented = termsOf(verdict.inventedClauses.join('\n'));
  const own = clauses.filter(({ terms }) => coverage(terms, invented) >= SAME_CLAUSE);
  return { ...verdict, inventedClauses: own.map(({ text }) => text) };
}

export function writtenTextOf(version: WrittenStatement): WrittenText {
  const { statement, write } = version;
  return {
    text: withoutCitations(withLeadIn(statement), version.layout),
    at: write.at,
    amendedAt: write.amendedAt,
    isSummary: summarizedFile(version) !== undefined,
    path: join(version.store, version.file),
    entryType: version.entryType,
  };
}
