import { reverseEdit, type Collision, type Side } from '../edits/merge';
import { isCounted, sinceReview, type FileVersion, type StoreHistory } from '../history/store-history';
import { contentOf, linesOnlyIn, sameContent } from '../memory/content';
import { INDEX_FILE, isIndexFile } from '../memory/document';
import { isIndexLine, linksIn, resolverFor } from '../memory/links';

/** Null where there is no file; undefined where its record was damaged. */
type Bytes = Buffer | null | undefined;

/** What others did to a file since the person last reviewed it. */
export interface Unreviewed {
  /** The file without their changes, and with the person's own. Where both changed a line, it is as it was reviewed. */
  readonly base: Bytes;
  /** The same, but where both changed a line, it is as the person left it. */
  readonly baseWithEdits: Bytes;
  readonly mode: number | null;
  /** The versions that make up the difference, oldest first. */
  readonly versions: readonly FileVersion[];
}

type State = Omit<Unreviewed, 'mode'>;

export function unreviewedOf(history: StoreHistory, all: readonly FileVersion[]): Unreviewed | undefined {
  const { reviewed, later } = sinceReview(all);
  if (!later.some(isCounted)) return undefined;
  const marked = later.map((version, at) => withMark(version, all, all.length - later.length + at));
  const undone = new Set(marked.flatMap(({ undoes = [] }) => undoes));
  const undoable = new Map<string, { before: State; after: State }>();
  let state = settledAt(history.bytesOf(reviewed));

  /** The versions that git replaced, as by a switch of branch or a stash, and what was unreviewed in each. */
  const replaced: { version: FileVersion; state: State }[] = [];

  const stateAfter = (version: FileVersion, previous: FileVersion | undefined): State => {
    const returned = version.writer === 'git' || (previous?.writer === 'git' && isCounted(version));
    const back = returned && replaced.findLast((one) => one.version.hash === version.hash);
    if (version.writer === 'git' && previous) replaced.push({ version: previous, state });
    if (back) return back.state;
    if (isCounted(version)) {
      const from = replaced.find((one) => one.version.id === version.follows)?.state ?? state;
      return { ...from, versions: [...from.versions, version] };
    }
    const bytes = history.bytesOf(version);
    // A change from before the last review is not in `undoable`. Undoing it counts as the person's own edit.
    const steps = (version.undoes ?? []).map((id) => undoable.get(id));
    if (steps.length > 0 && steps.every((step) => step !== undefined))
      return unlessSame(steps.reduce(withUndo, state), bytes);
    const isWhole = version.action === 'revert' || version.action === 'restore';
    if (isWhole || state.versions.length === 0) return settledAt(bytes);
    if (version.cosmetic) return state;
    if (version.writer === 'git') return withCheckout(state, history.bytesOf(previous), bytes);
    return unlessSame(withOwnEdit(state, version, history.bytesOf(previous) ?? null, bytes ?? null), bytes);
  };
  marked.forEach((version, at) => {
    const after = stateAfter(version, marked[at - 1] ?? reviewed);
    if (undone.has(version.id)) undoable.set(version.id, { before: state, after });
    state = after;
  });

  const last = all.at(-1);
  if (state.versions.length === 0 || (!last?.unread && isSame(state.base, history.bytesOf(last))))
    return undefined;
  return { ...state, mode: all.findLast((version) => version.mode !== null)?.mode ?? null };
}

function settledAt(bytes: Bytes): State {
  return { base: bytes, baseWithEdits: bytes, versions: [] };
}

function unlessSame(state: State, bytes: Bytes): State {
  return bytes !== null && isSame(state.base, bytes) ? settledAt(bytes) : state;
}

/** Whatever the undone change did to the base is taken back. So undoing a revert makes the change unreviewed again. */
function withUndo(state: State, { before, after }: { before: State; after: State }): State {
  const undoneIn = (key: 'base' | 'baseWithEdits'): Bytes => {
    const [old, shared, now] = [before[key], after[key], state[key]];
    if (old === undefined || shared === undefined || now === undefined) return old;
    return reverseEdit(old, shared, now).resolve(() => 'current');
  };
  const versions = [...new Set([...before.versions, ...state.versions])];
  return { base: undoneIn('base'), baseWithEdits: undoneIn('baseWithEdits'), versions };
}

/** What git brings needs no review. Of the changes before it, those that it left in the file still do. */
function withCheckout(state: State, before: Bytes, after: Bytes): State {
  if (!before || !after) return settledAt(after);
  const carried = (base: Bytes): Bytes =>
    base === undefined ? after : reverseEdit(base, before, after).resolve(() => 'current');
  return unlessSame(
    { ...state, base: carried(state.base), baseWithEdits: carried(state.baseWithEdits) },
    after,
  );
}

/** Carries the person's edit, from `before` to `after`, over to the base. */
function withOwnEdit(state: State, version: FileVersion, before: Buffer | null, after: Buffer | null): State {
  if (!after) return settledAt(null);
  // Memblame changes an index line only to follow its entry, which the person has decided on.
  const isDecided = (collision: Collision): boolean =>
    version.writer === 'memblame' && isIndexFile(version.file) && listsOneEntry(collision);
  // An index that was removed and begun again is still the same list.
  const shared = before ?? (isIndexFile(version.file) ? Buffer.alloc(0) : null);
  const carried = (base: Bytes, side: Side): Bytes =>
    base === undefined || onlyPutsBack(base, before, after)
      ? base
      : reverseEdit(base, shared, after).resolve((one) => (isDecided(one) ? 'current' : side));
  return {
    ...state,
    base: carried(state.base, 'earlier'),
    baseWithEdits: carried(state.baseWithEdits, 'current'),
  };
}

function listsOneEntry({ earlier, current }: Collision): boolean {
  const lines = [...earlier, ...current].map((text) => ({
    text,
    links: linksIn(text, INDEX_FILE, resolverFor([])),
  }));
  const files = new Set(lines.flatMap(({ links }) => links.map(({ file }) => file)));
  return files.size === 1 && lines.every(({ text, links }) => isIndexLine(text, links));
}

/** Such an edit reverts a part by hand. The base has those lines already, and in their old places. */
function onlyPutsBack(base: Buffer | null, before: Buffer | null, after: Buffer): boolean {
  const known = new Set(contentOf(base?.toString() ?? null));
  const [was, is] = [before?.toString() ?? null, after.toString()];
  const added = linesOnlyIn(is, was);
  return (
    added.length > 0 &&
    added.every((line) => known.has(line)) &&
    !linesOnlyIn(was, is).some((line) => known.has(line))
  );
}

/**
 * Release 0.1.0 did not mark what Memblame did. A step that brings text back, to the bytes from before Memblame's
 * last step, is read as its undo. One that only removes text could be a delete, so it never is.
 */
function withMark(version: FileVersion, all: readonly FileVersion[], at: number): FileVersion {
  if (version.writer !== 'memblame' || version.action) return version;
  const previous = all[at - 1];
  if (previous?.writer === 'memblame' && version.gained?.length && all[at - 2]?.hash === version.hash)
    return { ...version, undoes: [previous.id] };
  const wasReviewed = all.some(
    ({ hash, accepted, writer }) => hash === version.hash && (accepted ?? writer === 'baseline'),
  );
  return wasReviewed ? { ...version, action: 'restore' } : version;
}

function isSame(a: Bytes, b: Bytes): boolean {
  return a !== undefined && b !== undefined && sameContent(a?.toString() ?? null, b?.toString() ?? null);
}
