import { statementId } from '../../history/statement-id';
import { masked } from '../../language/secrets';
import type { MemoryDocument } from '../../memory/document';
import { entriesOf, type ParsedEntry } from '../../memory/entries';
import type { Layout } from '../../memory/layout';
import { linksIn, type Resolve } from '../../memory/links';
import { FileDraft, linesIn } from '../draft';
import { indexLine, withLine } from '../index-lines';
import { unlist } from '../listings';
import { withShownLinesApart } from '../shown-lines';
import type { Step } from './fix';
import { replaceIn, reword } from './rewording';

export type LineStep = Extract<Step, { kind: 'drop-line' | 'unlist' | 'unlink' | 'replace' | 'reword' }>;

/** The steps are all in one file. A line that an earlier fix has taken out or changed is skipped. */
export function withLinesFixed(bytes: Buffer, steps: readonly LineStep[], resolve: Resolve): Buffer {
  const { store = '', file = '' } = steps[0]?.target ?? {};
  const draft = new FileDraft(bytes);
  const shown = withShownLinesApart(
    draft.original.statements,
    draft.original.lines,
    steps.map(({ target }) => target),
  );
  draft.keepApart(shown);
  const statements = shown.map((one) => ({
    ...one,
    id: statementId(store, file, one.text),
  }));
  const dropped = new Set<unknown>();
  for (const step of steps) {
    const distance = ({ line }: { line: number }): number => Math.abs(line - step.target.line);
    const [statement] = statements
      .filter((one) => one.id === step.target.statement && !dropped.has(one))
      .sort((a, b) => distance(a) - distance(b));
    if (!statement) continue;
    if (step.kind === 'drop-line') {
      dropped.add(statement);
      draft.remove(linesIn(statement));
    } else if (step.kind === 'unlist') {
      const listing = {
        index: file,
        statement: { ...statement, links: [] },
        files: [step.link],
        isIndexLine: true,
      };
      unlist(draft, listing, new Set([step.link]), resolve);
    } else if (step.kind === 'replace') {
      for (const line of linesIn(statement)) replaceIn(draft, line, step.replacements);
    } else if (step.kind === 'reword') reword(draft, statement, step.text);
    else for (const line of linesIn(statement)) unlink(draft, line, file, step.link, resolve);
  }
  return draft.toBytes();
}

/** Leaves the words of `[words](file.md)` and of `[[words]]`. */
function unlink(draft: FileDraft, line: number, index: string, file: string, resolve: Resolve): void {
  const text = draft.text(line);
  for (const { form, start, end, file: linked } of linksIn(text, index, resolve).toReversed()) {
    if (linked !== file) continue;
    const isWiki = form === 'wiki';
    draft.cut(line, isWiki ? end - ']]'.length : text.lastIndexOf('](', end - 1), end);
    draft.cut(line, start, start + (isWiki ? '[['.length : '['.length));
  }
}

/** Adds a line for each topic, from its title and description. */
export function withListed(index: Buffer, topics: readonly MemoryDocument[], layout: Layout): Buffer {
  const form = layout.index;
  if (!form) return index;
  const lineOf = ({ file, title, description }: ParsedEntry): string => {
    const isSafe = (text: string): boolean => masked(text) === text;
    return indexLine(
      file,
      isSafe(title) ? title : file,
      isSafe(description ?? '') ? description : undefined,
      form,
    );
  };
  return entriesOf(topics, layout).reduce((bytes, entry) => withLine(lineOf(entry), bytes), index);
}
