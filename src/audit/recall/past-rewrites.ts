// Groups a store's changes that have no known writer, or that the user took from a proposal, into rewrites.
import type { FileVersion, StoreHistory } from '../../history/store-history';
import { groupBy } from '../../language/groups';
import { statementsOnlyIn } from '../../memory/content';
import type { MemoryDocument } from '../../memory/document';
import { entriesOf, type ParsedEntry } from '../../memory/entries';
import { statementKey } from '../../memory/statements';
import type { Fates } from '../../rewrites/fate';
import { fatesOf } from '../../rewrites/fates';
import { textAfter } from '../../transcripts/replay';
import type { Write } from '../../transcripts/sessions';
import { digest } from '../../transcripts/stamp';
import { isUnexplained, writesAfter } from '../changes/attribution';

/** A consolidation saves one file after another. Saves further apart than this are two rewrites. */
const ONE_REWRITE_MS = 10 * 60_000;
/** How many of the latest audits with such a change are followed. Each one slows a cold audit a little. */
const MAX_AUDITS = 200;

type State = ReadonlyMap<string, FileVersion>;

export function placeKey(file: string, text: string): string {
  return `${file}\0${statementKey(text)}`;
}

export interface Alignment extends Fates {
  /** The earlier entries, including text that the agent wrote and no audit saw. */
  readonly before: readonly ParsedEntry[];
}

export class Rewrite {
  /** The statements that the rewrite added and removed, by `placeKey`. */
  readonly added = new Set<string>();
  readonly removed = new Set<string>();
  readonly versions: FileVersion[] = [];
  after: State;
  #aligned: { calls: number; value: Alignment } | undefined;

  constructor(
    private readonly history: StoreHistory,
    readonly before: State,
  ) {
    this.after = before;
  }

  /** `calls` are the store's writes in the transcripts. */
  aligned(calls: readonly Write[]): Alignment {
    const end = Date.parse(this.versions.at(-1)?.time ?? '');
    const earlier = calls.filter(({ at }) => at.time <= end);
    if (this.#aligned?.calls !== earlier.length) {
      const [seen, after] = [this.#entriesAt(this.before), this.#entriesAt(this.after)];
      const before = [...seen, ...this.#unseen(earlier, [...seen, ...after])];
      this.#aligned = { calls: earlier.length, value: { ...fatesOf(before, after), before } };
    }
    return this.#aligned.value;
  }

  #entriesAt(state: State): ParsedEntry[] {
    return entriesOf(
      [...state.values()].flatMap((version): MemoryDocument[] => {
        const text = this.history.textOf(version);
        return text === null ? [] : [{ file: version.file, text }];
      }),
      this.history.layout,
    );
  }

  /** A note can be written and rewritten between two audits. Its first wording is then only in the transcript. */
  #unseen(calls: readonly Write[], seen: readonly ParsedEntry[]): ParsedEntry[] {
    const known = new Set(
      seen.flatMap(({ file, statements }) => statements.map(({ text }) => placeKey(file, text))),
    );
    const touched = new Set(this.versions.map(({ file }) => file));
    const files = new Set(
      calls.flatMap(({ file }) => (touched.has(file) || !this.history.files.has(file) ? file : [])),
    );
    const documents = [...files].map((file) => {
      const versions = this.history.files.get(file) ?? [];
      const start = this.before.get(file);
      const reached = versions
        .slice(0, start ? versions.findIndex(({ id }) => id === start.id) + 1 : 0)
        .findLast(({ written }) => written);
      let text = this.history.textOf(start) ?? '';
      for (const { operation, before } of writesAfter(
        calls.filter((call) => call.file === file),
        reached?.written,
      ))
        text = textAfter(operation, before ?? text) ?? text;
      return { file, text };
    });
    return entriesOf(documents, this.history.layout).map((entry) => ({
      ...entry,
      statements: entry.statements.filter(({ text }) => !known.has(placeKey(entry.file, text))),
    }));
  }
}

/** A store's rewrites. Reuse the instance across audits, as it caches its comparisons. */
export class Rewrites {
  #known: { files: StoreHistory['files']; all: Rewrite[] } | undefined;
  #compared: { key: string; value: Alignment } | undefined;

  constructor(readonly history: StoreHistory) {}

  /** Compares any two states of the store. The last answer is remembered, since each audit asks again. */
  compare(earlier: readonly MemoryDocument[], later: readonly MemoryDocument[]): Alignment {
    const key = digest(
      ...[earlier, later].map((side) => side.map(({ file, text }) => `${file}\0${text}`).join('\0')),
    );
    if (this.#compared?.key !== key) {
      const before = entriesOf(earlier, this.history.layout);
      this.#compared = { key, value: { ...fatesOf(before, entriesOf(later, this.history.layout)), before } };
    }
    return this.#compared.value;
  }

  /** Oldest first. */
  get all(): readonly Rewrite[] {
    const { files } = this.history;
    if (this.#known?.files !== files) {
      const keyOf = ({ versions }: Rewrite): string => versions.map(({ id }) => id).join();
      const earlier = new Map(this.#known?.all.map((rewrite) => [keyOf(rewrite), rewrite]));
      this.#known = { files, all: this.#find().map((rewrite) => earlier.get(keyOf(rewrite)) ?? rewrite) };
    }
    return this.#known.all;
  }

  #find(): Rewrite[] {
    const versions = [...this.history.files.values()].flat().sort((a, b) => a.time.localeCompare(b.time));
    const audits = groupBy(versions, ({ time }) => time);
    const isRewritten = (version: FileVersion): boolean =>
      (isUnexplained(version) || version.action === 'rewrite') && !version.cosmetic;
    const followed = new Set(
      [...audits.values()].filter((seenTogether) => seenTogether.some(isRewritten)).slice(-MAX_AUDITS),
    );
    const rewrites: Rewrite[] = [];
    const state = new Map<string, FileVersion>();
    let open: Rewrite | undefined;
    for (const [time, seenTogether] of audits) {
      const steps = (followed.has(seenTogether) ? seenTogether.filter(isRewritten) : []).map((version) =>
        this.#step(state, version),
      );
      const isSoon = Date.parse(time) - Date.parse(open?.versions.at(-1)?.time ?? '') <= ONE_REWRITE_MS;
      // Removing a statement that the current rewrite added starts a new rewrite.
      const undoes = steps.some(({ removed }) => removed.some((key) => open?.added.has(key)));
      if (!isSoon || undoes || (steps.length === 0 && seenTogether.some(({ cosmetic }) => !cosmetic)))
        open = undefined;
      if (!open && steps.length > 0) rewrites.push((open = new Rewrite(this.history, new Map(state))));
      for (const version of seenTogether) state.set(version.file, version);
      if (!open || steps.length === 0) continue;
      open.after = new Map(state);
      for (const { version, added, removed } of steps) {
        open.versions.push(version);
        for (const key of removed) open.removed.add(key);
        // A file that is saved may be empty for a moment.
        for (const key of added) if (!open.removed.delete(key)) open.added.add(key);
      }
    }
    return rewrites;
  }

  #step(state: State, version: FileVersion): { version: FileVersion; added: string[]; removed: string[] } {
    const [before, after] = [this.history.textOf(state.get(version.file)), this.history.textOf(version)];
    const keys = (a: string | null, b: string | null): string[] =>
      statementsOnlyIn(a, b).map(({ text }) => placeKey(version.file, text));
    return { version, added: keys(after, before), removed: keys(before, after) };
  }
}
