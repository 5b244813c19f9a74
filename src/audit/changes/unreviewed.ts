import { joinBytes, splitBytes, textOf } from '../../edits/byte-lines';
import { reverseEdit, type ConflictSide } from '../../edits/merge';
import { needsReview, sinceReview, type FileVersion, type StoreHistory } from '../../history/store-history';
import { contentOf, linesOnlyIn, sameContent } from '../../memory/content';
import { indexFileOf, isIndexFile, type Layout } from '../../memory/layout';
import { isIndexLine, linksIn, resolverFor } from '../../memory/links';

/** Null where there is no file; undefined where its record was damaged. */
type Bytes = Buffer | null | undefined;

/** What others did to a file since the user last reviewed it. */
export interface Unreviewed {
  /** The file without their changes, and with the user's own. Where both changed a line, it is as it was reviewed. */
  readonly base: Bytes;
  /** The same, but where both changed a line, it is as the user left it. */
  readonly baseWithEdits: Bytes;
  readonly mode: number | null;
  /** The versions that make up the difference, oldest first. */
  readonly versions: readonly FileVersion[];
}

type State = Omit<Unreviewed, 'mode'>;

/** The review state before and after one of Memblame's own versions. */
interface Step {
  readonly before: State;
  readonly after: State;
}

/** With `keepsUnexplained`, text that no transcript explains counts as the user's own edit. */
export function unreviewedOf(
  history: StoreHistory,
  all: readonly FileVersion[],
  { keepsUnexplained = false } = {},
): Unreviewed | undefined {
  const { layout } = history;
  const { reviewed, later } = sinceReview(all);
  if (!later.some(needsReview)) return undefined;
  const marked = later.map((version, at) => withMark(version, all, all.length - later.length + at));
  const undone = new Set(marked.flatMap(({ undoes = [] }) => undoes));
  const undoable = new Map<string, Step>();
  let state = reviewedAt(history.bytesOf(reviewed ?? { hash: later[0]?.previousHash ?? null }));

  /** The versions that git replaced, as by a switch of branch or a stash, and what was unreviewed in each. */
  const replaced: { version: FileVersion; state: State }[] = [];

  const stateAfter = (version: FileVersion, previous: FileVersion | undefined): State => {
    const returned = version.writer === 'git' || (previous?.writer === 'git' && needsReview(version));
    const back = returned && replaced.findLast((one) => one.version.hash === version.hash);
    if (version.writer === 'git' && previous) replaced.push({ version: previous, state });
    if (back) return back.state;
    if (needsReview(version)) {
      const from = replaced.find((one) => one.version.id === version.follows)?.state ?? state;
      const next = { ...from, versions: [...from.versions, version] };
      return keepsUnexplained && version.writer !== 'agent'
        ? withUnexplained(next, version, previous, history)
        : next;
    }
    const bytes = history.bytesOf(version);
    const reversed = version.undoes?.reduce<State | undefined>(
      (now, id) => withUndo(now, undoable.get(id)),
      state,
    );
    if (reversed && version.undoes?.length) return unlessSame(reversed, bytes, layout);
    const isWhole = version.action === 'revert' || version.action === 'restore';
    if (isWhole || state.versions.length === 0) return reviewedAt(bytes);
    if (version.cosmetic) return state;
    if (version.writer === 'git') return withCheckout(state, history.bytesOf(previous), bytes, layout);
    return unlessSame(
      withOwnEdit(state, version, history.bytesOf(previous) ?? null, bytes ?? null, layout),
      bytes,
      layout,
    );
  };
  marked.forEach((version, at) => {
    const after = stateAfter(version, marked[at - 1] ?? reviewed);
    if (undone.has(version.id)) undoable.set(version.id, { before: state, after });
    state = after;
  });

  const last = all.at(-1);
  if (state.versions.length === 0 || (!last?.unread && isSame(state.base, history.bytesOf(last), layout)))
    return undefined;
  return { ...state, mode: all.findLast((version) => version.mode !== null)?.mode ?? null };
}

function reviewedAt(bytes: Bytes): State {
  return { base: bytes, baseWithEdits: bytes, versions: [] };
}

function unlessSame(state: State, bytes: Bytes, layout: Layout): State {
  return bytes !== null && isSame(state.base, bytes, layout) ? reviewedAt(bytes) : state;
}

/**
 * Takes back what the undone step did to the base, so undoing a revert makes the change unreviewed again. Undefined if
 * that collides, or the step came before the last review: the undo then counts as the user's own edit.
 */
function withUndo(state: State | undefined, step: Step | undefined): State | undefined {
  if (!state || !step) return undefined;
  const [base, baseWithEdits] = (['base', 'baseWithEdits'] as const).map((key) => {
    const [old, shared, now] = [step.before[key], step.after[key], state[key]];
    if (old === undefined || shared === undefined || now === undefined) return undefined;
    const merge = reverseEdit(old, shared, now);
    return merge.collisions.length > 0 ? undefined : merge.resolve(() => 'current');
  });
  if (base === undefined || baseWithEdits === undefined) return undefined;
  return { base, baseWithEdits, versions: [...new Set([...step.before.versions, ...state.versions])] };
}

/** Changes from git need no review. Earlier changes that are still in the file do. */
function withCheckout(state: State, before: Bytes, after: Bytes, layout: Layout): State {
  if (!before || !after) return reviewedAt(after);
  const carried = (base: Bytes): Bytes =>
    base === undefined ? after : reverseEdit(base, before, after).resolve(() => 'current');
  return unlessSame(
    { ...state, base: carried(state.base), baseWithEdits: carried(state.baseWithEdits) },
    after,
    layout,
  );
}

/** Carries over to the base what no transcript explains of a version. A mere deletion has no text to lose. */
function withUnexplained(
  state: State,
  version: FileVersion,
  previous: FileVersion | undefined,
  history: StoreHistory,
): State {
  const { layout } = history;
  const before =
    version.agentText === undefined ? (history.bytesOf(previous) ?? null) : Buffer.from(version.agentText);
  const after = history.bytesOf(version);
  const addsText = after && linesOnlyIn(after.toString(), before?.toString() ?? null, layout).length > 0;
  return addsText ? withOwnEdit(state, version, before, after, layout) : state;
}

/** Carries the user's edit, from `before` to `after`, over to the base. */
function withOwnEdit(
  state: State,
  version: FileVersion,
  before: Buffer | null,
  after: Buffer | null,
  layout: Layout,
): State {
  if (!after) return reviewedAt(null);
  // Memblame changes an index line only to follow its entry, so nothing is left to decide about that line.
  const followsEntry = version.writer === 'memblame' && isIndexFile(version.file, layout);
  // An index that was removed and begun again is still the same list.
  const shared = before ?? (isIndexFile(version.file, layout) ? Buffer.alloc(0) : null);
  const carried = (base: Bytes, side: ConflictSide): Bytes => {
    if (base === undefined || onlyPutsBack(base, before, after, layout)) return base;
    const merged = reverseEdit(base, shared, after).resolve(({ earlier, current }) =>
      followsEntry && soleEntryOf([...earlier, ...current], layout) ? 'current' : side,
    );
    return merged && followsEntry ? withoutOutdatedLines(merged, before, after, layout) : merged;
  };
  return {
    ...state,
    base: carried(state.base, 'earlier'),
    baseWithEdits: carried(state.baseWithEdits, 'current'),
  };
}

/** The entry that these index lines list, if they list one and do nothing else. */
function soleEntryOf(texts: readonly string[], layout: Layout): string | undefined {
  const lines = texts.map((text) => ({ text, links: linksIn(text, indexFileOf(layout), resolverFor([])) }));
  const [file, ...more] = new Set(lines.flatMap(({ links }) => links.map((link) => link.file)));
  return more.length === 0 && lines.every(({ text, links }) => isIndexLine(text, links)) ? file : undefined;
}

/** Where an edit replaced or removed an entry's index line, the base's older line for that entry goes too. */
function withoutOutdatedLines(base: Buffer, before: Buffer | null, after: Buffer, layout: Layout): Buffer {
  const entries = new Set(
    linesOnlyIn(before?.toString() ?? null, after.toString(), layout).map((line) =>
      soleEntryOf([line], layout),
    ),
  );
  entries.delete(undefined);
  const outdated = new Set(
    linesOnlyIn(base.toString(), after.toString(), layout).filter((line) =>
      entries.has(soleEntryOf([line], layout)),
    ),
  );
  const { mark, lines } = splitBytes(base);
  return joinBytes({ mark, lines: lines.filter(({ content }) => !outdated.has(textOf(content).trimEnd())) });
}

/** Whether an edit only reverts part of a change by hand. The base has those lines already, and in their old places. */
function onlyPutsBack(base: Buffer | null, before: Buffer | null, after: Buffer, layout: Layout): boolean {
  const known = new Set(contentOf(base?.toString() ?? null, layout));
  const [was, is] = [before?.toString() ?? null, after.toString()];
  const added = linesOnlyIn(is, was, layout);
  return (
    added.length > 0 &&
    added.every((line) => known.has(line)) &&
    !linesOnlyIn(was, is, layout).some((line) => known.has(line))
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

function isSame(a: Bytes, b: Bytes, layout: Layout): boolean {
  return (
    a !== undefined && b !== undefined && sameContent(a?.toString() ?? null, b?.toString() ?? null, layout)
  );
}
