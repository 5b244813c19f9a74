import { linesOf } from './document';
import { frontmatterOf } from './frontmatter';
import { parseMemory, statementKey, type ParsedStatement } from './statements';

/** The client adds these to a file whenever it saves one. */
const STAMPS = ['originsessionid', 'modified', 'node_type'];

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
      .filter(([key]) => !STAMPS.includes(key))
      .map(([key, { value }]) => `${key}: ${key === 'name' ? slugOf(value) : value}`)
      .sort(),
    ...rest.map((line) => line.trimEnd()).filter(Boolean),
  ];
}

function slugOf(name: string): string {
  return (name.toLowerCase().match(/[a-z\d]+/g) ?? []).join('-');
}

/** Equal but for stamps, line endings and blank lines. Null is no file. */
export function sameContent(a: string | null, b: string | null): boolean {
  if (a === b || a === null || b === null) return a === b;
  return contentOf(a).join('\n') === contentOf(b).join('\n');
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
