import { reverseEdit } from '../edits/reverse-edit';
import { isCounted, sinceReview, type FileVersion, type StoreHistory } from '../history/store-history';
import { contentOf, linesOnlyIn, sameContent } from '../memory/content';

/** What others did to a file since the person last reviewed it. */
export interface Unreviewed {
  /** The file without their changes, and with the person's own. Undefined where its record was damaged. */
  readonly base: Buffer | null | undefined;
  readonly mode: number | null;
  /** The versions that make up the difference, oldest first. */
  readonly versions: readonly FileVersion[];
}

export function unreviewedOf(history: StoreHistory, all: readonly FileVersion[]): Unreviewed | undefined {
  const { reviewed, later } = sinceReview(all);
  if (!later.some(isCounted)) return undefined;
  const settled = new Set(all.slice(0, all.length - later.length).map(({ hash }) => hash));
  let base = history.bytesOf(reviewed);
  let previous = reviewed;
  let versions: FileVersion[] = [];
  for (const version of withoutUndone(reviewed, later)) {
    if (isCounted(version)) versions.push(version);
    else if (versions.length === 0 || startsAfresh(version, settled)) {
      [base, versions] = [history.bytesOf(version), []];
      settled.add(version.hash);
    } else if (!version.cosmetic) {
      const after = history.bytesOf(version);
      base = withOwnEdit(base, history.bytesOf(previous) ?? null, after ?? null);
      if (isSame(base, after)) [base, versions] = [after, []];
    }
    previous = version;
  }
  const last = all.at(-1);
  if (versions.length === 0 || (!last?.unread && isSame(base, history.bytesOf(last)))) return undefined;
  const mode = all.findLast((version) => version.mode !== null)?.mode ?? null;
  return { base, mode, versions };
}

/** A checkout, or a restore of what was reviewed before, leaves nothing of the changes in between. */
function startsAfresh({ writer, hash }: FileVersion, settled: ReadonlySet<string | null>): boolean {
  return writer === 'git' || (writer === 'memblame' && settled.has(hash));
}

/** An undo cancels the change that it reverses, so undoing a revert makes the change unreviewed again. */
function withoutUndone(reviewed: FileVersion | undefined, later: readonly FileVersion[]): FileVersion[] {
  const left: FileVersion[] = [];
  for (const version of later) {
    const isOwnPair = version.writer === 'memblame' && left.at(-1)?.writer === 'memblame';
    if (isOwnPair && ((left.at(-2) ?? reviewed)?.hash ?? null) === version.hash) left.pop();
    else left.push(version);
  }
  return left;
}

/** Carries the person's edit over to the base, unless it only takes back some of what the others did. */
function withOwnEdit(
  base: Buffer | null | undefined,
  before: Buffer | null,
  after: Buffer | null,
): Buffer | null | undefined {
  if (!after) return null;
  if (!base) return base;
  const [was, is] = [before?.toString() ?? null, after.toString()];
  const known = new Set(contentOf(base.toString()));
  const isOwn =
    linesOnlyIn(is, was).some((line) => !known.has(line)) ||
    linesOnlyIn(was, is).some((line) => known.has(line));
  return isOwn ? reverseEdit(after, before ?? Buffer.alloc(0), base) : base;
}

function isSame(a: Buffer | null | undefined, b: Buffer | null | undefined): boolean {
  return a !== undefined && b !== undefined && sameContent(a?.toString() ?? null, b?.toString() ?? null);
}
