import type { StoreHistory } from '../../history/store-history';
import { masked } from '../../language/secrets';
import type { MemoryDocument } from '../../memory/document';
import { statementKey, type ParsedStatement } from '../../memory/statements';
import { UNTRACED } from '../../provenance/trace';
import type { Loss, PlacedStatement, Successor } from '../../rewrites/fate';
import { placedIn } from '../../rewrites/fates';
import { lossFindings, newOrderFindings } from '../../rewrites/findings';
import { correctedBySources, inherit } from '../../rewrites/inherited-source';
import type { Provenance, ProvenanceOf } from '../../rules/provenance';
import type { Finding, RuleSettings } from '../../rules/rule';
import type { Write } from '../../transcripts/sessions';
import type { ChangedStatement, Relative } from '../changes/review';
import type { ReadStore } from '../memory-reading';
import type { Tracing } from '../search/search-transcripts';
import type { KeptEvidence } from './kept-evidence';
import { placeKey, type Alignment, type Rewrite, type Rewrites } from './past-rewrites';

/** One rewrite, with its statements indexed by `placeKey`. */
interface IndexedRewrite {
  readonly fates: Alignment;
  readonly provenanceOf: ProvenanceOf;
  readonly successors: ReadonlyMap<string, Successor>;
  readonly byParent: ReadonlyMap<string, Successor>;
  readonly parents: ReadonlyMap<string, PlacedStatement>;
  losses?: ReadonlyMap<string, { loss: Loss; findings: Finding[] }>;
}

type ChangeDetails = Pick<ChangedStatement, 'fate' | 'relatives' | 'findings'> &
  Partial<Pick<ChangedStatement, 'source'>>;

const keyOf = ({ entry, statement }: PlacedStatement): string => placeKey(entry.file, statement.text);

/** Follows one store's statements through the rewrites that have no known writer. Each audit makes a new instance. */
export class Inheritance {
  readonly #indexedRewrites = new Map<Rewrite, IndexedRewrite>();
  readonly store: string;
  #ownCalls: readonly Write[] | undefined;

  constructor(
    private readonly rewrites: Rewrites,
    private readonly current: Pick<Tracing, 'writes' | 'over'> & { readonly stores: readonly ReadStore[] },
    private readonly evidence: KeptEvidence | undefined,
  ) {
    this.store = rewrites.history.store;
  }

  /** What a statement inherits, if a rewrite before the one numbered `end` made it from others. */
  of(file: string, text: string, end = Infinity): Provenance | undefined {
    const found = this.#rewriteThatAdded(placeKey(file, text), end);
    return found?.successor.parents.length
      ? inherit(this.store, found.successor, found.indexed.provenanceOf)
      : undefined;
  }

  /** The fate and predecessors of a statement that a rewrite added. */
  ofAdded(file: string, text: string, settings: RuleSettings): ChangeDetails | undefined {
    const found = this.#rewriteThatAdded(placeKey(file, text), Infinity);
    if (!found) return undefined;
    const { successor, indexed } = found;
    const findings = newOrderFindings(successor, indexed.provenanceOf, undefined, settings);
    return { fate: successor.fate, relatives: successor.parents.map(relativeOf), findings };
  }

  /** The fate of a removed statement, followed through all later rewrites. */
  ofRemoved(file: string, text: string, settings: RuleSettings): ChangeDetails | undefined {
    let key = placeKey(file, text);
    let details: ChangeDetails | undefined;
    const { all } = this.rewrites;
    const first = all.findLastIndex(({ removed }) => removed.has(key));
    all.forEach((rewrite, at) => {
      if (first < 0 || at < first || !rewrite.removed.has(key)) return;
      const indexed = this.#indexed(rewrite, at);
      indexed.losses ??= new Map(
        [...lossFindings(indexed.fates, indexed.provenanceOf, settings)].map(([loss, findings]) => [
          keyOf(loss),
          { loss, findings },
        ]),
      );
      const [parent, next] = [indexed.parents.get(key), indexed.byParent.get(key)];
      const successor = next && correctedBySources(next, indexed.provenanceOf);
      details = {
        source: details?.source ?? (parent && indexed.provenanceOf(parent.statement).source),
        fate:
          successor && details && successor.fate === 'kept' ? details.fate : (successor?.fate ?? 'dropped'),
        relatives: successor ? [relativeOf(successor)] : [],
        findings: [...(details?.findings ?? []), ...(indexed.losses.get(key)?.findings ?? [])],
      };
      key = successor ? keyOf(successor) : '';
    });
    return details;
  }

  /** The findings on rules that the changes removed, by `placeKey`. A null text means that the file does not exist. */
  lostRules(
    changes: readonly { file: string; before: string | null; after: string | null }[],
    settings: RuleSettings,
  ): Map<string, { known: Provenance; findings: Finding[] }> {
    const changed = new Set(changes.map(({ file }) => file));
    const documents = this.current.stores.find(({ path }) => path === this.store)?.documents ?? [];
    const stateAt = (side: 'before' | 'after'): MemoryDocument[] => [
      ...documents.filter(({ file }) => !changed.has(file)),
      ...changes.flatMap(({ file, [side]: text }) => (text === null ? [] : { file, text })),
    ];
    const fates = this.rewrites.compare(stateAt('before'), stateAt('after'));
    const provenanceOf = this.#knownBefore(fates, Infinity);
    return new Map(
      [...lossFindings(fates, provenanceOf, settings)].map(([loss, findings]) => [
        keyOf(loss),
        { known: provenanceOf(loss.statement), findings },
      ]),
    );
  }

  get #calls(): readonly Write[] {
    return (this.#ownCalls ??= this.current.writes.filter(({ store }) => store === this.store));
  }

  #rewriteThatAdded(key: string, end: number): { successor: Successor; indexed: IndexedRewrite } | undefined {
    const { all } = this.rewrites;
    const at = all.findLastIndex(({ added }, index) => index < end && added.has(key));
    const indexed = all[at] && this.#indexed(all[at], at);
    const successor = indexed?.successors.get(key);
    return (
      indexed && successor && { successor: correctedBySources(successor, indexed.provenanceOf), indexed }
    );
  }

  #indexed(rewrite: Rewrite, index: number): IndexedRewrite {
    const known = this.#indexedRewrites.get(rewrite);
    if (known) return known;
    const fates = rewrite.aligned(this.#calls);
    const indexed = {
      fates,
      provenanceOf: this.#knownBefore(fates, index),
      successors: new Map(fates.successors.map((successor) => [keyOf(successor), successor])),
      byParent: new Map(
        fates.successors
          .toReversed()
          .flatMap((successor) => successor.parents.map((parent) => [keyOf(parent), successor])),
      ),
      parents: new Map(placedIn(fates.before).map((one) => [keyOf(one), one])),
    };
    this.#indexedRewrites.set(rewrite, indexed);
    return indexed;
  }

  #knownBefore({ before }: Alignment, index: number): ProvenanceOf {
    const files = new Map<ParsedStatement, string>(
      placedIn(before).map(({ entry, statement }) => [statement, entry.file]),
    );
    const answers = new Map<ParsedStatement, Provenance>();
    let live: ProvenanceOf | undefined;
    const find = (statement: ParsedStatement): Provenance => {
      const [file, { text }] = [files.get(statement) ?? '', statement];
      // Kept evidence comes first: it was found while the statement existed, and outlasts the transcript.
      const kept = this.evidence?.weigh(file, text, UNTRACED);
      if (kept?.write) return this.throughCopies(kept, index);
      const found = this.#calls.length
        ? (live ??= this.current.over([{ path: this.store, entries: before }]))(statement)
        : UNTRACED;
      if (found.write) return this.throughCopies(this.evidence?.weigh(file, text, found) ?? found, index);
      if (savedByPerson(this.rewrites.history, file)(text)) return { ...UNTRACED, basis: 'editor' };
      return this.of(file, text, index) ?? UNTRACED;
    };
    return (statement) => {
      if (!answers.has(statement)) answers.set(statement, find(statement));
      return answers.get(statement) ?? UNTRACED;
    };
  }

  /** Continues the lineage where an agent copied a statement that a rewrite had made, as no transcript shows the rewrite. */
  throughCopies(known: Provenance, end = Infinity): Provenance {
    const last = known.lineage.at(-1);
    const isOpen = known.doubt === 'earlier-memory' && last?.store === this.store && !last.write;
    const earlier = isOpen ? this.of(last.file, last.text, end) : undefined;
    if (!earlier?.basis) return known;
    const { write, search, basis, original } = known;
    const origins = earlier.origins?.map((origin) => ({
      ...origin,
      steps: [...known.lineage, ...origin.steps],
    }));
    return {
      ...earlier,
      write,
      search,
      basis,
      original,
      origins,
      lineage: [...known.lineage, ...earlier.lineage],
    };
  }
}

function relativeOf({ entry, statement }: PlacedStatement): Relative {
  return { file: entry.file, line: statement.line, text: statement.text };
}

/** Tells whether the user saved a text in the editor, as a statement or as some lines of one. */
export function savedByPerson(history: StoreHistory | undefined, file: string): (text: string) => boolean {
  const saves = (history?.files.get(file) ?? []).filter(({ writer }) => writer === 'person');
  const gained = saves.flatMap(({ gained = [] }) => gained);
  const [whole, lines] = [new Set(gained.map(statementKey)), new Set(gained.flatMap(keysOfLines))];
  if (gained.length === 0) return () => false;
  return (text) => {
    // The history stores saved texts with their secrets masked.
    const shown = masked(text);
    return whole.has(statementKey(shown)) || keysOfLines(shown).every((line) => lines.has(line));
  };
}

function keysOfLines(text: string): string[] {
  return text.split('\n').map(statementKey);
}
