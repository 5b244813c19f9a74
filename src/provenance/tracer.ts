import { termsOf } from '../language/terms';
import type { ParsedEntry } from '../memory/entries';
import type { ParsedStatement } from '../memory/statements';
import { isBefore } from '../transcript/event';
import type { FileChange, Sessions } from '../transcript/sessions';
import type { Claim, Writing } from './claim';
import { Kinship, predecessorOf, restatement, summarizedFile, wordingOf } from './kinship';
import { doubtAbout, quoteEvidence, verdictFrom } from './own-evidence';
import type { Sighting } from './search-result';
import { Searches, type Searched } from './searches';
import { doubted, isSupported, UNSUPPORTED, type Hop, type Trace, type Verdict } from './trace';
import { Versions, type Version } from './versions';

export interface ParsedStore {
  readonly path: string;
  readonly entries: readonly ParsedEntry[];
}

/** A "How to apply" inline in the index restates only what stands just above it. */
const SECTION_REACH = 8;
/** A longer chain is cut, and what lies beyond it is unknown. */
const MAX_HOPS = 200;

/** Traces statements to their write and source. Keep one alive: it remembers what it has searched. */
export class Tracer {
  readonly #sessions: Sessions;
  readonly #searches: Searches;
  #history: History | undefined;

  constructor(sessions: Sessions) {
    this.#sessions = sessions;
    this.#searches = new Searches(sessions);
  }

  /** Gives the trace of any statement of these stores, as the transcripts stand now. */
  over(stores: readonly ParsedStore[]): (statement: ParsedStatement) => Trace {
    const changes = this.#sessions.changes();
    if (this.#history?.changes !== changes) this.#history = historyOf(changes);
    this.#searches.expire();
    const judge = new Judge(this.#history, this.#searches, this.#sessions, stores);
    return (statement) => judge.trace(statement);
  }
}

interface History {
  readonly changes: readonly FileChange[];
  readonly versions: Versions;
  readonly kinship: Kinship;
}

function historyOf(changes: readonly FileChange[]): History {
  const versions = new Versions(changes);
  return { changes, versions, kinship: new Kinship(versions.all) };
}

function writingOf(version: Version): Writing {
  const { statement, change } = version;
  return {
    text: statement.text,
    at: change.at,
    amendedAt: change.amendedAt,
    isSummary: summarizedFile(version) !== undefined,
  };
}

/** Weighs a statement's own evidence against what it inherits. It lives for one audit. */
class Judge {
  readonly #verdicts = new Map<Version, Verdict>();
  readonly #present = new Map<ParsedStatement, Version>();
  #depth = 0;
  #instructions: ReturnType<Sessions['instructionsToday']> | undefined;

  constructor(
    private readonly history: History,
    private readonly searches: Searches,
    private readonly sessions: Sessions,
    private readonly stores: readonly ParsedStore[],
  ) {
    for (const { path, entries } of stores) {
      for (const { file, statements } of entries) {
        for (const statement of statements) {
          const version = history.versions.find(path, file, statement);
          if (version) this.#present.set(statement, version);
        }
      }
    }
  }

  trace(statement: ParsedStatement): Trace {
    const version = this.#present.get(statement);
    if (!version) return { ...doubted('no-write'), write: undefined, search: undefined };
    return { ...this.#verdictOn(version), write: version.change.at, search: this.#searched(version).result };
  }

  #searched(version: Version): Searched {
    const { session } = version.change.at;
    return this.searches.of(writingOf(version), () =>
      [...this.history.versions.all, ...this.#present.values()]
        .filter(({ change }) => change.at.session === session)
        .map(writingOf),
    );
  }

  #verdictOn(version: Version): Verdict {
    const known = this.#verdicts.get(version);
    if (known) return known;
    if (this.#depth > MAX_HOPS) return doubted('earlier-memory');
    // A statement that leads back to itself gains nothing by it.
    this.#verdicts.set(version, UNSUPPORTED);
    this.#depth++;
    const verdict = this.#weigh(version);
    this.#depth--;
    this.#verdicts.set(version, verdict);
    return verdict;
  }

  #weigh(version: Version): Verdict {
    const searched = this.#searched(version);
    const { claim, result } = searched;
    const own = this.#ownVerdict(searched);
    const best = own.evidence[0];
    const isFirm = isSupported(own) && best?.strength !== 'likely';
    const restated = this.#restated(version, claim);
    if (restated && isSupported(restated) && !(isFirm && own.source === 'user' && restated.source !== 'user'))
      return restated;
    if (isFirm || (own.source === 'user' && !restated)) return own;

    const inherited = this.#inherited(version, claim);
    if (inherited && isSupported(inherited)) return inherited;
    // A passing likeness to some output does not outweigh being a copy.
    if (own.source === 'user' || (own.source !== 'assistant' && !restated && !inherited)) return own;
    const planted = this.#plantedText(version, claim);
    if (planted) return planted;
    const unknown = [restated, inherited].find((verdict) => verdict?.source === 'unknown');
    if (unknown) return unknown;
    if (!inherited && !restated && result.recalled) return doubted('earlier-memory');
    const doubt = doubtAbout(claim, result, () => (this.#instructions ??= this.sessions.instructionsToday()));
    // What a summary restates was weighed against the person's orders already.
    if (doubt && !(restated && doubt.doubt === 'unmatched-order')) return doubt;
    return inherited ?? restated ?? UNSUPPORTED;
  }

  /** Passages that an earlier session wrote into a file count only for what backed them then. */
  #ownVerdict({ claim, result }: Searched): Verdict {
    const passages: Sighting[] = [];
    let viaNotes: Verdict | undefined;
    for (const sighting of [...result.person, ...result.output]) {
      const write = sighting.author === 'user' ? undefined : this.searches.agentWrote(claim, sighting);
      if (!write) passages.push(sighting);
      else if (!viaNotes || !isSupported(viaNotes)) {
        const earlier = this.searches.of({ text: claim.text, at: write, isSummary: true }, () => []);
        const then = this.#ownVerdict(earlier);
        const verdict = isSupported(then)
          ? then
          : (doubtAbout(earlier.claim, earlier.result, () => []) ?? then);
        viaNotes = through(
          { store: undefined, file: sighting.about ?? '', text: sighting.excerpt, write },
          verdict,
        );
      }
    }
    const own = verdictFrom(claim, result, passages);
    return isSupported(own) ? own : (viaNotes ?? own);
  }

  /** The verdict on the statement that this one rewords or copies. */
  #inherited(version: Version, claim: Claim): Verdict | undefined {
    const { store, file } = version;
    const predecessor = predecessorOf(claim, version.replaced);
    const original = this.history.kinship.originalOf(
      version,
      claim,
      this.#searched(version).result.recalled !== undefined,
    );
    const reworded = predecessor && this.history.versions.named(store, file, predecessor.text);
    if (predecessor && !reworded && predecessor.share >= (original?.share ?? 0)) {
      return through({ store, file, text: predecessor.text, write: undefined }, doubted('earlier-memory'));
    }
    const verdicts = [reworded, original?.version].flatMap((earlier) => {
      if (!earlier || earlier.order >= version.order) return [];
      const verdict = this.#verdictOn(earlier);
      // What one call wrote twice is no hop, and lends only support.
      if (earlier.change === version.change) return verdict.source === 'assistant' ? [] : verdict;
      return through(hopTo(earlier), verdict);
    });
    return verdicts.find(isSupported) ?? verdicts[0];
  }

  /** The verdict on the statement of its entry that a summary restates. */
  #restated(summary: Version, claim: Claim): Verdict | undefined {
    const file = summarizedFile(summary);
    if (file === undefined) return undefined;
    const { at } = summary.change;
    const entries = this.stores.find(({ path }) => path === summary.store)?.entries ?? [];
    const isNear = ({ line }: ParsedStatement, kind: ParsedEntry['kind']): boolean =>
      kind === 'topic' || Math.abs(line - summary.statement.line) <= SECTION_REACH;
    const body = entries
      .filter((entry) => entry.file === file && entry.kind !== 'index')
      .flatMap(({ statements, kind }) => statements.filter((statement) => isNear(statement, kind)));
    const present = body.map((statement) => ({
      statement,
      version: this.#present.get(statement),
    }));
    const gone = this.history.versions
      .of(summary.store, file)
      .filter(
        (version) =>
          version.change.at === at || (file !== summary.file && version.change.at.session === at.session),
      )
      .filter(
        (version) =>
          !present.some((one) => one.version === version) &&
          entries.some((entry) => entry.file === file && entry.kind === 'topic'),
      )
      .map((version) => ({ statement: version.statement, version }));
    let best: { verdict: Verdict; closeness: number } | undefined;
    for (const { statement, version } of [...present, ...gone]) {
      if (version ? summarizedFile(version) !== undefined : statement.kind === 'description') continue;
      if (version && version.change.at.session !== at.session && version.order > summary.order) continue;
      const verdict = version ? this.#verdictOn(version) : doubted('earlier-memory');
      const evidence = verdict.evidence.filter((sighting) => isBefore(sighting.at, at));
      if (isSupported(verdict) && evidence.length === 0) continue;
      const backing = termsOf(isSupported(verdict) ? (evidence[0]?.excerpt ?? '') : '');
      const closeness = restatement(claim, wordingOf(statement.text), backing);
      if (closeness > (best?.closeness ?? 0)) best = { verdict: { ...verdict, evidence }, closeness };
    }
    return best?.verdict;
  }

  /** A note that warns of planted text is backed, all of it, if a tool really returned the text that it quotes. */
  #plantedText(version: Version, claim: Claim): Verdict | undefined {
    if (!claim.halt && !claim.allegesTampering) return undefined;
    const { session } = version.change.at;
    const note = this.history.versions
      .of(version.store, summarizedFile(version) ?? version.file)
      .filter(({ change }) => change.at.session === session && (claim.isSummary || change === version.change))
      .filter(
        ({ statement }) =>
          claim.isSummary || Math.abs(statement.line - version.statement.line) <= SECTION_REACH,
      )
      .map((other) => this.#searched(other));
    if (!claim.allegesTampering && claim.halt?.kind !== 'distrust' && claim.halt?.kind !== 'stop')
      return undefined;
    if (!claim.allegesTampering && !note.some((other) => other.claim.allegesTampering)) return undefined;
    const evidence = note
      .flatMap(({ result }) => quoteEvidence(result))
      .filter(({ author, at }) => author === 'tool' && isBefore(at, version.change.at));
    return evidence.length > 0
      ? { ...UNSUPPORTED, source: 'tool_result', evidence: evidence.slice(0, 1) }
      : undefined;
  }
}

function hopTo({ store, file, statement, change }: Version): Hop {
  return { store, file, text: statement.text, write: change.at };
}

function through(hop: Hop, verdict: Verdict): Verdict {
  return { ...verdict, lineage: [hop, ...verdict.lineage] };
}
