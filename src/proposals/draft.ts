import { cutBytes, joinBytes, splitBytes, textOf, type ByteLine } from '../edits/byte-lines';
import { parseMemory, type ParsedDocument } from '../memory/statements';

/** Lines are 1-based and inclusive. */
export interface LineRange {
  readonly line: number;
  readonly endLine: number;
}

/** A line of the result, with the number that it had. */
interface KeptLine extends ByteLine {
  readonly line: number;
}

const LIST_MARKER = /^\s*(?:[-*+]|\d{1,9}[.)])(?=\s)/;

export function linesIn({ line, endLine }: LineRange): number[] {
  return Array.from({ length: endLine - line + 1 }, (_, at) => line + at);
}

/** A file that text is being taken out of. Lines keep their numbers until `toBytes`. */
export class FileDraft {
  readonly original: ParsedDocument;
  readonly #mark: string;
  readonly #lines: ByteLine[];
  readonly #removed = new Set<number>();
  readonly #starts = new Set<number>();

  constructor(bytes: Buffer) {
    const { mark, lines } = splitBytes(bytes);
    this.original = parseMemory(bytes.toString());
    this.#mark = mark;
    this.#lines = [...lines];
  }

  /** What is left of a line. */
  text(line: number): string {
    return this.#removed.has(line) ? '' : textOf(this.#lines[line - 1]?.content ?? '');
  }

  /** Blank lines are not removed on request: `toBytes` decides which are still needed. */
  remove(lines: readonly number[]): void {
    for (const line of lines) if (this.text(line).trim() !== '') this.#removed.add(line);
  }

  /** Marks statements that the parser treats as part of another, so that a removal does not join them to a new line above. */
  keepApart(statements: readonly LineRange[]): void {
    for (const { line } of statements) this.#starts.add(line);
  }

  /** Removes a range of `text(line)`, and puts `insert` in its place. */
  cut(line: number, start: number, end: number, insert = ''): void {
    const old = this.#lines[line - 1];
    if (old) this.#lines[line - 1] = { ...old, content: cutBytes(old.content, start, end, insert) };
  }

  toBytes(): Buffer {
    const kept: KeptLine[] = [];
    let gap: KeptLine[] = [];
    this.#lines.forEach((bytes, at) => {
      const next = { ...bytes, line: at + 1 };
      if (this.text(next.line).trim() === '') gap.push(next);
      else {
        for (const line of this.#bridge(kept.at(-1), gap, next)) kept.push(line);
        kept.push(next);
        gap = [];
      }
    });
    const lines = kept.concat(this.#bridge(kept.at(-1), gap, undefined));
    return joinBytes({ mark: this.#mark, lines: this.#keptApart(lines) });
  }

  /** What stays of the blank and removed lines between two lines of text: one run of blanks, not two. */
  #bridge(
    above: KeptLine | undefined,
    gap: readonly KeptLine[],
    below: KeptLine | undefined,
  ): readonly KeptLine[] {
    const removed = gap.filter(({ line }) => this.#removed.has(line));
    if (removed.length === 0) return gap;
    const leading = gap.filter(({ line }) => line < (removed[0]?.line ?? 0));
    const trailing = gap.filter(({ line }) => line > (removed.at(-1)?.line ?? 0));
    if (!above) return leading;
    if (!below) return trailing;
    return [...(leading.length > 0 ? leading : trailing), ...this.#emptyItem(above, removed, below)];
  }

  /**
   * The sub-items of a removed item would pass to the item above, and what was under "Never run:"
   * would be under "Safe to run:". An empty list item keeps them apart.
   */
  #emptyItem(above: KeptLine, removed: readonly KeptLine[], below: KeptLine): KeptLine[] {
    const parent = removed.findLast(
      ({ content }) => LIST_MARKER.test(content) && indentOf(content) < indentOf(below.content),
    );
    const sibling = parent && this.original.statements.findLast(({ line }) => line <= above.line);
    if (!parent || sibling?.kind !== 'item' || sibling.endLine < above.line) return [];
    if (indentOf(this.text(sibling.line)) < indentOf(parent.content)) return [];
    return [{ ...parent, content: LIST_MARKER.exec(parent.content)?.[0] ?? '' }];
  }

  /** Puts a blank line wherever a removal would make a statement run on from the one above. */
  #keptApart(lines: readonly KeptLine[]): ByteLine[] {
    const startsOf = ({ statements }: ParsedDocument): Map<number, string> =>
      new Map(statements.map(({ line, kind }) => [line, kind]));
    const before = startsOf(this.original);
    const after = startsOf(parseMemory(joinBytes({ mark: '', lines }).toString()));
    return lines.flatMap((kept, at) => {
      const above = lines[at - 1];
      const closedUp = above && above.content.trim() !== '' && above.line < kept.line - 1;
      const kind = after.get(at + 1);
      const hasJoined = before.has(kept.line)
        ? before.get(kept.line) !== kind
        : this.#starts.has(kept.line) && !kind;
      const runsOn = closedUp && hasJoined;
      return runsOn ? [{ content: '', ending: above.ending }, kept] : [kept];
    });
  }
}

export function indentOf(text: string): number {
  return text.search(/\S|$/);
}
