// An entry and its index line move together. This finds the line that went with a version of an entry.
import { unreviewedOf } from '../audit/changes/unreviewed';
import { needsReview, type FileVersion, type StoreHistory } from '../history/store-history';
import { listingText, mentionsOf, unlisted, withLinesOf, withListingOf } from './index-lines';

/** The agent saves an entry and its index line within this time of each other, in either order. */
const TOGETHER_MS = 60_000;

/** An entry that is being reverted or restored. */
export interface RestoredEntry {
  readonly file: string;
  readonly action: 'revert' | 'restore';
  /** The first of the versions that are being undone. */
  readonly since: FileVersion | undefined;
  readonly exists: { readonly before: boolean; readonly after: boolean };
}

/** For an entry that was saved at one time and changed at another: the index before this time still goes with it. */
export function endOfIndexFor(saved: number, changed: number): number {
  return Math.min(changed, Math.max(saved + TOGETHER_MS, changed - TOGETHER_MS));
}

export class IndexHistory {
  readonly #versions: readonly FileVersion[];
  /** The index without its unreviewed changes, if it has any. */
  readonly #reviewed: Buffer | null | undefined;

  constructor(
    private readonly history: StoreHistory,
    index: string,
  ) {
    this.#versions = history.files.get(index) ?? [];
    this.#reviewed = unreviewedOf(history, this.#versions)?.baseWithEdits;
  }

  /** The index, with the entry's line as it was with the text that comes back. */
  updatedFor(entry: RestoredEntry, index: Buffer | null): Buffer | null {
    const { file, exists } = entry;
    const { layout } = this.history;
    if (!exists.after) return unlisted(file, index, layout);
    const earlier = entry.action === 'revert' ? this.#beforeChange(entry) : this.#before(entry).bytes;
    if (earlier && mentionsOf(file, earlier, layout).length > 0) {
      if (mentionsOf(file, index, layout).length > 0)
        return index && withListingOf(file, earlier, index, layout);
      return withLinesOf(file, earlier, index, layout);
    }
    if (entry.action === 'restore') return exists.before ? index : this.#relisted(file, index);
    // The line came with the change that is reverted.
    return earlier === undefined ? index : unlisted(file, index, layout);
  }

  /** A revert leaves the user's own edits of the line alone. Undefined if the line stays as it is. */
  #beforeChange(entry: RestoredEntry): Buffer | null | undefined {
    const textIn = (bytes: Buffer | null | undefined): string =>
      listingText(entry.file, bytes ?? null, this.history.layout);
    const textAt = (at: number): string => textIn(this.history.bytesOf(this.#versions[at]));
    const now = textAt(this.#versions.length - 1);
    if (this.#reviewed !== undefined && textIn(this.#reviewed) !== now) return this.#reviewed;
    // The change to the index may have been accepted on its own.
    const { at: start, bytes } = this.#before(entry);
    if (textIn(bytes) === now) return undefined;
    const isEdited = this.#versions.some(
      (version, at) => at > start && !needsReview(version) && textAt(at) !== textAt(at - 1),
    );
    // A link that was removed because it was dead returns with its file, whoever removed it.
    const wasDead = !entry.exists.before && now === '';
    return isEdited && !wasDead ? undefined : bytes;
  }

  /** The last index before the entry changed. An index saved just before the change is part of it, and is skipped. */
  #before({ file, since }: RestoredEntry): { at: number; bytes: Buffer | null | undefined } {
    if (!since) return { at: -1, bytes: undefined };
    const versions = this.history.files.get(file) ?? [];
    const changed = Date.parse(since.time);
    const saved = Date.parse(versions[versions.findIndex(({ id }) => id === since.id) - 1]?.time ?? '') || 0;
    const end = endOfIndexFor(saved, changed);
    const at = this.#versions.findLastIndex(({ time }) => Date.parse(time) < end);
    return { at, bytes: at < 0 ? undefined : this.history.bytesOf(this.#versions[at]) };
  }

  /** Adds the file's line back, from the latest index that had one. */
  #relisted(file: string, index: Buffer | null): Buffer | null {
    const { layout } = this.history;
    if (mentionsOf(file, index, layout).length > 0) return index;
    for (const version of this.#versions.toReversed()) {
      const earlier = this.history.bytesOf(version);
      if (earlier && mentionsOf(file, earlier, layout).length > 0)
        return withLinesOf(file, earlier, index, layout);
    }
    return index;
  }
}
