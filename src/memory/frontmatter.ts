import { parseDocument } from 'yaml';

/** One key of the frontmatter. Lines are 1-based and inclusive. */
export interface Field {
  readonly line: number;
  readonly endLine: number;
  readonly value: string;
}

export interface Frontmatter {
  /** The lines of the two `---` fences. */
  readonly line: number;
  readonly endLine: number;
  /** By lower-case key, whether it is at the top level or under `metadata`. */
  readonly fields: ReadonlyMap<string, Field>;
}

const FENCE = /^---\s*$/;
const KEY = /^(\s*)([A-Za-z_][\w-]*)\s*:(.*)$/;
const MEMORY_KEY = /^(?:name|description|metadata|type)\s*:/i;
/** A longer value is taken as written: broken YAML costs a kilobyte for each character. */
const MAX_YAML_LENGTH = 10_000;

/** Reads key by key, so that one line of invalid YAML does not hide the others. */
export function frontmatterOf(lines: readonly string[]): Frontmatter | undefined {
  const open = lines.findIndex((line) => line.trim() !== '' && !/^#+\s/.test(line));
  if (!FENCE.test(lines[open] ?? '')) return undefined;
  const close = lines.findIndex((line, index) => index > open && FENCE.test(line));
  if (close < 0) return undefined;
  const block = lines.slice(open + 1, close);
  // Below a title, or around prose, `---` is usually a horizontal rule.
  if (!block.some((line) => (open === 0 ? KEY : MEMORY_KEY).test(line))) return undefined;
  return { line: open + 1, endLine: close + 1, fields: fieldsOf(block, open + 2) };
}

function fieldsOf(block: readonly string[], firstLine: number): Map<string, Field> {
  const fields = new Map<string, Field>();
  for (let at = 0; at < block.length; at++) {
    const [, indent = '', name, rest = ''] = KEY.exec(block[at] ?? '') ?? [];
    const key = name?.toLowerCase();
    if (key === undefined || key === 'metadata') continue;
    const end = lastLineOfValue(block, at, indent.length);
    const value = scalar([rest, ...block.slice(at + 1, end + 1)].join('\n').trim());
    if (!fields.has(key)) fields.set(key, { line: firstLine + at, endLine: firstLine + end, value });
    at = end;
  }
  return fields;
}

function lastLineOfValue(block: readonly string[], start: number, indent: number): number {
  let end = start;
  for (let at = start + 1; at < block.length; at++) {
    const depth = block[at]?.search(/\S/) ?? -1;
    if (depth > indent) end = at;
    else if (depth >= 0) break;
  }
  return end;
}

/** A plain value is taken as written: YAML would cut it at ` #`, but the model reads all of it. */
function scalar(source: string): string {
  if (/^["'|>]/.test(source) && source.length <= MAX_YAML_LENGTH) {
    const parsed = parseDocument(`value: ${source}`, { prettyErrors: false });
    const value = parsed.get('value');
    if (parsed.errors.length === 0 && typeof value === 'string') return value.trim();
  }
  return source.replace(/\s+/g, ' ');
}
