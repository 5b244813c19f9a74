// A merge compares only the text of lines. This file preserves the rest: blank lines, line endings and the byte order mark.
import { isDeepStrictEqual } from 'node:util';
import { LCS, type ILCSResult } from 'node-diff3';
import { joinBytes, splitBytes, type ByteLine } from './byte-lines';

type Blanks = readonly ByteLine[];

/** A file as its lines of text, and the blank lines around them. */
export class LineSpacing {
  /** The lines of text as Latin-1, without trailing spaces, which an editor may trim. */
  readonly texts: string[] = [];
  readonly #mark: string;
  readonly #ending: string | undefined;
  readonly #lines: ByteLine[] = [];
  /** The blank lines above each line of text, and then those at the end. */
  readonly #blanks: ByteLine[][] = [[]];

  constructor(bytes: Buffer | null) {
    const { mark, lines } = splitBytes(bytes ?? Buffer.alloc(0));
    this.#mark = mark;
    this.#ending = lines.find(({ ending }) => ending !== '')?.ending;
    for (const line of lines) {
      let end = line.content.length;
      while (line.content[end - 1] === ' ' || line.content[end - 1] === '\t') end--;
      if (end === 0) this.#blanks.at(-1)?.push(line);
      else {
        this.texts.push(line.content.slice(0, end));
        this.#lines.push(line);
        this.#blanks.push([]);
      }
    }
  }

  /** Lays out merged lines. Each has the bytes that it had `before`, unless a later edit changed them. */
  static merged(
    texts: readonly string[],
    { before, after, current }: Record<'before' | 'after' | 'current', LineSpacing>,
  ): Buffer {
    const [inBefore, inAfter, inCurrent] = [before.#find(texts), after.#find(texts), current.#find(texts)];
    const isConverted =
      current.#ending !== undefined && current.#ending !== (after.#ending ?? before.#ending);
    const returned = (line: ByteLine): ByteLine =>
      isConverted && line.ending ? { ...line, ending: current.#ending } : line;

    const blanksAbove = (at: number): Blanks => {
      const [old, shared, now] = [
        before.#between(inBefore, at),
        after.#between(inAfter, at),
        current.#between(inCurrent, at),
      ];
      if (now && !(old && isDeepStrictEqual(now, shared))) return now;
      if (old) return old.map(returned);
      // These two lines were never neighbours. The wider of their gaps keeps paragraphs apart.
      const blanksAt = (line: number, offset: 0 | 1): Blanks => {
        const kept = inCurrent.get(line);
        if (kept !== undefined) return current.#blanks[kept + offset] ?? [];
        return (before.#blanks[(inBefore.get(line) ?? NaN) + offset] ?? []).map(returned);
      };
      const [upper, lower] = [blanksAt(at - 1, 1), blanksAt(at, 0)];
      return at > 0 && (at === texts.length || lower.length > upper.length) ? lower : upper;
    };
    const lineAt = (text: string, at: number): ByteLine => {
      const [old, shared, now] = [
        before.#lines[inBefore.get(at) ?? NaN],
        after.#lines[inAfter.get(at) ?? NaN],
        current.#lines[inCurrent.get(at) ?? NaN],
      ];
      if (now && !(old && isDeepStrictEqual(now, shared))) return now;
      return returned(old ?? { content: text, ending: before.#ending ?? '' });
    };

    const lines = texts
      .flatMap((text, at) => [...blanksAbove(at), lineAt(text, at)])
      .concat(blanksAbove(texts.length));
    const isMarkKept = current.#mark !== after.#mark || before.texts.length === 0;
    return joinBytes({ mark: isMarkKept ? current.#mark : before.#mark, lines });
  }

  /** The position of each of these lines in this file. Its start and its end count as lines. */
  #find(texts: readonly string[]): Map<number, number> {
    const positions = new Map([[texts.length, this.texts.length]]);
    for (let match: ILCSResult | null = LCS(texts, this.texts); match; match = match.chain)
      positions.set(match.buffer1index, match.buffer2index);
    return positions;
  }

  /** The blank lines between a line and the one above it, if the two are neighbours in this file. */
  #between(positions: ReadonlyMap<number, number>, at: number): Blanks | undefined {
    const position = positions.get(at);
    return position !== undefined && positions.get(at - 1) === position - 1
      ? this.#blanks[position]
      : undefined;
  }
}
