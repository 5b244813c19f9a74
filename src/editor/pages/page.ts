// A read-only page as plain data: its text, how to style it, and the lenses to show on it.
import { t } from '@vscode/l10n';
import type { Command } from 'vscode';
import type { Evidence, Source } from '../../audit/report';
import { masked } from '../../language/secrets';
import { decidingPart, sharedRanges } from '../../language/shared-words';
import { lines } from '../plain-text';

export type Style = Source | 'heading' | 'faint' | 'mark' | 'target';

/** Lines and columns are 0-based. */
export interface Span {
  readonly style: Style;
  readonly line: number;
  readonly start: number;
  readonly end: number;
}

export interface Page {
  readonly text: string;
  readonly spans: readonly Span[];
  readonly lenses: readonly { readonly line: number; readonly command: Command }[];
  /** The line to scroll to. */
  readonly focus: number;
  /** A mark that must be in view, even if `focus` then is not. */
  readonly passage?: Span | undefined;
}

/** Quoted text is always indented, so that it cannot be mistaken for one of the page's headings. */
const INDENT = '    ';

export function plainPage(text: string): Page {
  return { text, spans: [], lenses: [], focus: 0 };
}

/** Builds a page from the top down. */
export class PageWriter {
  readonly #lines: string[] = [];
  readonly #spans: Span[] = [];
  readonly #lenses: { line: number; command: Command }[] = [];
  #passage: Span | undefined;

  get nextLine(): number {
    return this.#lines.length;
  }

  /** One line, made of plain and styled parts. */
  line(...parts: readonly (string | readonly [text: string, style: Style])[]): this {
    let line = '';
    for (const part of parts) {
      const start = line.length;
      line += lines(typeof part === 'string' ? part : part[0]).join(' ');
      if (typeof part !== 'string')
        this.#spans.push({ style: part[1], line: this.nextLine, start, end: line.length });
    }
    this.#lines.push(line);
    return this;
  }

  heading(text: string): this {
    return this.line().line([text, 'heading']);
  }

  /**
   * Quotes text from memory or a transcript. `marks` are offsets in the unescaped text. The page scrolls to
   * the mark that starts at `passageAt`.
   */
  quote(whole: string, marks: readonly (readonly [number, number])[] = [], passageAt?: number): this {
    // Mask the whole text first, because a mark or a line break may fall inside a secret.
    const text = masked(whole);
    const ordered = marks.toSorted((a, b) => a[0] - b[0]);
    let offset = 0;
    for (const raw of text.trimEnd().split('\n')) {
      const end = offset + raw.replace(/\r$/, '').length;
      const parts: (string | [string, Style])[] = [INDENT];
      let at = offset;
      let passage: number | undefined;
      for (const mark of ordered) {
        const [from, to] = [Math.max(mark[0], at), Math.min(mark[1], end)];
        if (from >= to) continue;
        if (from === passageAt)
          passage = this.#spans.length + parts.filter((part) => typeof part !== 'string').length;
        parts.push(text.slice(at, from), [text.slice(from, to), 'mark']);
        at = to;
      }
      this.line(...parts, text.slice(at, end));
      if (passage !== undefined) this.#passage = this.#spans[passage];
      offset += raw.length + 1;
    }
    return this;
  }

  /** Quotes a passage, with the words that it shares with a statement marked. */
  passage(text: string, statement: string): this {
    const shown = masked(text);
    // Each word gets its own mark, since one that wraps would colour the indent too.
    const marks = sharedRanges(shown, statement).flatMap(([start, end]) =>
      [...shown.slice(start, end).matchAll(/\S+/g)].map(
        ({ 0: word, index }) => [start + index, start + index + word.length] as const,
      ),
    );
    return this.quote(shown, marks);
  }

  /** Quotes the deciding part of some evidence, after the question that it answers. */
  evidence({ answers, excerpt }: Pick<Evidence, 'answers' | 'excerpt'>, statement: string): this {
    if (answers)
      this.line([t('Asked'), 'faint'])
        .passage(answers, statement)
        .line([t('Answered'), 'faint']);
    return this.passage(decidingPart(excerpt, statement), statement);
  }

  /** Lenses above the next line. */
  lenses(...commands: readonly Command[]): this {
    this.#lenses.push(...commands.map((command) => ({ line: this.nextLine, command })));
    return this;
  }

  /** Shades everything from a line to here. */
  shadeFrom(first: number): void {
    for (let line = first; line < this.nextLine; line++)
      this.#spans.push({ style: 'target', line, start: 0, end: 0 });
  }

  finish(focus = 0): Page {
    return {
      text: `${this.#lines.join('\n')}\n`,
      spans: this.#spans,
      lenses: this.#lenses,
      focus,
      passage: this.#passage,
    };
  }
}
