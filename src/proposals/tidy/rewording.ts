// Changes the words of a statement, and no other byte of its file.
import { t } from '@vscode/l10n';
import { Refusal } from '../../history/refusal';
import { escapeRegExp } from '../../language/regexp';
import { withoutCitation } from '../../memory/promotions';
import type { ParsedStatement } from '../../memory/statements';
import type { Replacement } from '../../rules/rule';
import { linesIn, type FileDraft } from '../draft';

/** Where whole occurrences of the replaced texts are, in order. `src/a` is not in `lib/src/a` or `src/a-b`. */
export function occurrencesIn(
  text: string,
  replacements: readonly Replacement[],
): (Replacement & { start: number })[] {
  const longestFirst = replacements.toSorted((a, b) => b.from.length - a.from.length);
  const each = longestFirst.map(
    ({ from }) => escapeRegExp(from) + (from.endsWith('/') ? '(?![\\w.@-]*\\w)' : '(?![\\w/-]|\\.\\w)'),
  );
  const pattern = new RegExp(`(?<![\\w-]|[\\w-]/)(?:${each.join('|') || '(?!)'})`, 'g');
  return [...text.matchAll(pattern)].flatMap(({ 0: words, index: start }) =>
    longestFirst
      .filter(({ from }) => from === words)
      .slice(0, 1)
      .map((one) => ({ ...one, start })),
  );
}

export function replaceIn(draft: FileDraft, line: number, replacements: readonly Replacement[]): void {
  for (const { start, from, to } of occurrencesIn(draft.text(line), replacements).reverse())
    draft.cut(line, start, start + from.length, to);
}

/** `text` is one line. It keeps the statement's list marker, indent and citation. */
export function reword(draft: FileDraft, statement: ParsedStatement, text: string): void {
  const { kind, line, endLine } = statement;
  const old = draft.text(line);
  const last = ` ${draft.text(endLine).trimEnd()}`;
  const citation = statement.citation ? last.slice(withoutCitation(last).text.length) : '';
  const words = citation && line === endLine ? old.slice(0, old.lastIndexOf(citation)) : old;
  const start =
    kind === 'description'
      ? old.indexOf(':') + 1
      : words.lastIndexOf(statement.text.split('\n', 1)[0]?.trim() ?? '');
  if (start < 0) throw new Refusal(t('Line {0} cannot be reworded safely. Edit it by hand.', line));
  // A JSON string is a valid YAML scalar, whatever is in it.
  draft.cut(line, start, old.length, kind === 'description' ? ` ${JSON.stringify(text)}` : text + citation);
  draft.remove(linesIn(statement).slice(1));
}
