import { memoized } from '../language/memoized';
import { termsOf } from '../language/terms';
import { linesOf } from './document';
import { frontmatterOf, type Field } from './frontmatter';
import type { Layout } from './layout';
import { parseMemory, statementKey, type ParsedStatement } from './statements';

const wholeMatcherOf = memoized((pattern) => new RegExp(`^(?:${pattern})$`));
/** A shorter statement, such as `Port: 5432`, may mean something else under each heading. */
const MIN_OWN_TERMS = 3;
const SLUG = /^[a-z\d_-]*$/;

/** The lines that say something, without the fields that the agent adds on each save. Fields are sorted. */
export function contentOf(text: string | null, { stamps, slugField }: Layout): string[] {
  const lines = linesOf(text ?? '');
  const frontmatter = frontmatterOf(lines);
  const fields = [...(frontmatter?.fields ?? [])];
  const inFields = (line: number): boolean =>
    fields.some(([, field]) => field.line <= line && line <= field.endLine);
  const rest = lines.filter((content, at) => {
    if (!frontmatter || at + 1 < frontmatter.line || at + 1 > frontmatter.endLine) return true;
    return !inFields(at + 1) && !/^(?:---|metadata:)\s*$/.test(content);
  });
  return [
    ...fields
      .map(([key, field]) => ({ key, value: valueOf(field, lines) }))
      .filter(
        ({ key, value }) =>
          !stamps.some(({ field, pattern }) => field === key && wholeMatcherOf(pattern).test(value)),
      )
      .map(({ key, value }) => `${key}: ${key === slugField ? slugOf(value) : value}`)
      .sort(),
    ...rest.map((line) => line.trimEnd()).filter(Boolean),
  ];
}

/** YAML drops a comment after a quoted value, but the model reads it. */
function valueOf({ line, endLine, value }: Field, lines: readonly string[]): string {
  const source = lines.slice(line - 1, endLine).join('\n');
  return source.split('#').length > value.split('#').length
    ? source.slice(source.indexOf(':') + 1).trim()
    : value;
}

function valueIn(text: string | null, key: string): string {
  const lines = linesOf(text ?? '');
  const field = frontmatterOf(lines)?.fields.get(key);
  return field ? valueOf(field, lines) : '';
}

function slugOf(name: string): string {
  return (name.toLowerCase().match(/[a-z\d]+/g) ?? []).join('-');
}

/** Whether the name changed other than by the agent making a slug of it. A slug leaves out all but ASCII. */
export function isRenamed(before: string | null, after: string | null, { slugField }: Layout): boolean {
  if (slugField === undefined) return false;
  const [was, is] = [valueIn(before, slugField), valueIn(after, slugField)];
  return was !== is && !(SLUG.test(is) && slugOf(was) === slugOf(is));
}

/** Ignores stamps, line endings and blank lines. A name may become a slug, but not the reverse. Null is a missing file. */
export function sameContent(before: string | null, after: string | null, layout: Layout): boolean {
  if (before === after || before === null || after === null) return before === after;
  return (
    contentOf(before, layout).join('\n') === contentOf(after, layout).join('\n') &&
    !isRenamed(before, after, layout)
  );
}

/** The lines of content that `text` has and `other` lacks. */
export function linesOnlyIn(text: string | null, other: string | null, layout: Layout): string[] {
  const known = new Set(contentOf(other, layout));
  return contentOf(text, layout).filter((line) => !known.has(line));
}

export function statementsOnlyIn(text: string | null, other: string | null): ParsedStatement[] {
  const known = new Set(parseMemory(other ?? '').statements.map((one) => statementKey(one.text)));
  return parseMemory(text ?? '').statements.filter((one) => !known.has(statementKey(one.text)));
}

/** Whether the same text in another place is the same note. */
export function isSelfContained(text: string): boolean {
  return termsOf(text).size >= MIN_OWN_TERMS;
}
