import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Journal } from '../../history/journal';
import { factsOf, traceOf, type KeptFacts } from '../../history/kept-facts';
import { maskJournal } from '../../history/mask-stored-texts';
import { folderOfStore } from '../../history/state-folder';
import { statementId } from '../../history/statement-id';
import { maskedJson } from '../../language/secrets';
import { isSupported, type Trace } from '../../provenance/trace';
import type { Provenance } from '../../rules/provenance';
import { storageOf } from '../../transcripts/database-transcripts';
import type { Gap } from '../../transcripts/event';

/** Evidence for removed statements is kept for restores and rewordings. Past this many in a store, the oldest is dropped. */
export const MAX_GONE_STATEMENTS = 5000;
const EXCERPT = /"(?:excerpt|answers|about)":"(?:[^"\\]|\\.)*/g;

/** What earlier audits found out about one store's statements. */
export class KeptEvidence {
  readonly #path: string;
  /** The credentials that the file was last checked for. */
  #checkedFor = '';
  readonly #journal: Journal<KeptFacts>;
  readonly #present = new Set<string>();
  readonly #unsaved = new Map<string, Trace>();

  constructor(
    stateDir: string,
    readonly store: string,
  ) {
    this.#path = join(folderOfStore(stateDir, store), 'evidence.jsonl');
    this.#journal = new Journal(this.#path);
  }

  /** Begins an audit. */
  refresh(): this {
    this.#journal.refresh();
    this.#present.clear();
    this.#unsaved.clear();
    return this;
  }

  get revision(): string {
    return this.#journal.revision;
  }

  get gaps(): Gap[] {
    return this.#journal.gaps;
  }

  get hasUnsaved(): boolean {
    return this.#unsaved.size > 0;
  }

  of(file: string, text: string): Trace | undefined {
    const facts = this.#journal.get(statementId(this.store, file, text));
    return facts && traceOf(facts);
  }

  /** Chooses between the new trace and the kept one. If the new one wins, it is queued for `save`. */
  weigh(file: string, text: string, found: Trace): Provenance {
    const id = statementId(this.store, file, text);
    this.#present.add(id);
    const live = this.#withKeptAncestor(found);
    if (live.write && this.#holds(id, live)) return live;
    const kept = this.#journal.get(id);
    if (kept && knowsBetter(kept, live)) {
      // The transcripts behind a copy belong to another project. They are not searched, but can still be opened.
      return kept.copied && hasTranscripts(kept) ? traceOf(kept) : { ...traceOf(kept), basis: 'kept' };
    }
    if (live.write) this.#unsaved.set(id, live);
    return live;
  }

  /** For use inside `changeState`. */
  save(): void {
    this.#journal.put(asJson(this.#unsaved));
    this.#unsaved.clear();
    const gone = this.#journal.keys().filter((id) => !this.#present.has(id));
    this.#journal.remove(gone.slice(0, -MAX_GONE_STATEMENTS));
  }

  /** Whether an excerpt in the file has one of these values. Each list is checked once, since later excerpts are masked. */
  shows(credentials: readonly string[]): boolean {
    if (credentials.join() === this.#checkedFor || !existsSync(this.#path)) return false;
    const excerpts = readFileSync(this.#path, 'utf8').match(EXCERPT)?.join() ?? '';
    const isShown = credentials.some((value) => excerpts.includes(JSON.stringify(value).slice(1, -1)));
    if (!isShown) this.#checkedFor = credentials.join();
    return isShown;
  }

  /** For use inside `changeState`. */
  mask(credentials: readonly string[]): void {
    maskJournal(this.#journal, credentials);
  }

  /** Takes over another store's facts on statements that are copied from it. For use inside `changeState`. */
  inherit(source: KeptEvidence, statements: readonly { file: string; text: string }[]): void {
    const facts = statements.flatMap(({ file, text }): [string, string][] => {
      const [id, known] = [
        statementId(this.store, file, text),
        source.#journal.get(statementId(source.store, file, text)),
      ];
      return known && !this.#journal.has(id) ? [[id, JSON.stringify({ ...known, copied: true })]] : [];
    });
    this.#journal.put(facts);
  }

  #holds(id: string, trace: Trace): boolean {
    if (!this.#journal.has(id)) return false;
    const facts = factsOf(trace);
    // Masking is slow and seldom changes anything, so the unmasked form is tried first.
    return this.#journal.holds(id, JSON.stringify(facts)) || this.#journal.holds(id, maskedJson(facts));
  }

  /** A rewording keeps its predecessor's source, also once that one's transcript is gone. */
  #withKeptAncestor(live: Trace): Trace {
    const last = live.lineage.at(-1);
    const isOpen = live.doubt === 'earlier-memory' && last?.store === this.store && !last.write;
    const ancestor = isOpen ? this.of(last.file, last.text) : undefined;
    if (!last || !ancestor) return live;
    const lineage = [...live.lineage.slice(0, -1), { ...last, write: ancestor.write }, ...ancestor.lineage];
    return { ...ancestor, write: live.write, search: live.search, original: live.original, lineage };
  }
}

/** Yields one trace at a time, since the JSON of a large store would take more memory than its whole report. */
function* asJson(traces: ReadonlyMap<string, Trace>): Generator<[string, string], void> {
  for (const [id, trace] of traces) yield [id, maskedJson(factsOf(trace))];
}

/** A transcript that can still be read overrides what was kept. One that is gone or damaged does not. */
function knowsBetter(facts: KeptFacts, live: Trace): boolean {
  if (!live.write) return true;
  const kept = traceOf(facts);
  // An invented rule may since have really been given.
  if (isSupported(live) && !isSupported(kept)) return false;
  if ((live.doubt === 'gap' || live.doubt === 'earlier-memory') && kept.doubt !== live.doubt) return true;
  const isSame = live.source === kept.source && live.lineage.length >= kept.lineage.length;
  // A transcript that was only moved gives the same record again.
  if (
    isSame &&
    live.write.record === kept.write?.record &&
    live.evidence[0]?.excerpt === kept.evidence[0]?.excerpt
  )
    return false;
  return !hasTranscripts(facts);
}

function hasTranscripts({ transcripts }: KeptFacts): boolean {
  return transcripts.every(({ path, session = path }) =>
    [path, session].every((one) => existsSync(storageOf(one).file)),
  );
}
