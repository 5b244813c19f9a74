import { linesOf } from './document';
import { frontmatterOf, type Field } from './frontmatter';
import { parseMemory, statementKey, type ParsedStatement } from './statements';

/** The client adds these to a file whenever it saves one. Any other value is text that the model reads. */
const STAMPS = new Map([
  ['originsessionid', /^[\da-f-]{1,36}$/i],
  ['modified', /^\d{4}-\d\d-\d\d(?:[T ][\d:.]{5,18}(?:Z|[+-][\d:]{2,5})?)?$/],
  ['node_type', /^memory$/],
]);
const SLUG = /^[a-z\d_-]*$/;

/** The lines that say something, without the client's stamps and its reshuffling of the frontmatter. */
export function contentOf(text: string | null): string[] {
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
      .filter(({ key, value }) => !STAMPS.get(key)?.test(value))
      .map(({ key, value }) => `${key}: ${key === 'name' ? slugOf(value) : value}`)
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

function nameIn(text: string | null): string {
  const lines = linesOf(text ?? '');
  const field = frontmatterOf(lines)?.fields.get('name');
  return field ? valueOf(field, lines) : '';
}

function slugOf(name: string): string {
  return (name.toLowerCase().match(/[a-z\d]+/g) ?? []).join('-');
}

/** Whether `name` changed other than by the client making a slug of it. A slug leaves out all but ASCII. */
export function isRenamed(before: string | null, after: string | null): boolean {
  const [was, is] = [nameIn(before), nameIn(after)];
  return was !== is && !(SLUG.test(is) && slugOf(was) === slugOf(is));
}

/** Equal but for stamps, line endings and blank lines. The order matters, as a name only becomes a slug. Null is no file. */
export function sameContent(before: string | null, after: string | null): boolean {
  if (before === after || before === null || after === null) return before === after;
  return contentOf(before).join('\n') === contentOf(after).join('\n') && !isRenamed(before, after);
}

/** The lines of content that `text` has and `other` lacks. */
export function linesOnlyIn(text: string | null, other: string | null): string[] {
  const known = new Set(contentOf(other));
  return contentOf(text).filter((line) => !known.has(line));
}

export function statementsOnlyIn(text: string | null, other: string | null): ParsedStatement[] {
  const known = new Set(parseMemory(other ?? '').statements.map((one) => statementKey(one.text)));
  return parseMemory(text ?? '').statements.filter((one) => !known.has(statementKey(one.text)));
}
