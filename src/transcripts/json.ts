// Agents do not publish their formats, so every field is read as if it could be anything.
export type Json = Readonly<Record<string, unknown>>;

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function object(value: unknown): Json {
  return isObject(value) ? value : {};
}

export function string(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function list(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Undefined unless the text is a JSON object. */
export function parseObject(text = ''): Json | undefined {
  try {
    const value: unknown = JSON.parse(text.trim());
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The strings in a value, down to a depth that no real record reaches. */
export function stringsIn(value: unknown, depth = 12): string[] {
  if (typeof value === 'string') return [value];
  const parts = Array.isArray(value) ? list(value) : Object.values(object(value));
  return depth === 0 ? [] : parts.flatMap((part) => stringsIn(part, depth - 1));
}

/** Content is a string or a list of blocks. */
export function blocksOf(content: unknown): Json[] {
  return (Array.isArray(content) ? list(content) : [content]).map((block) =>
    typeof block === 'string' ? { type: 'text', text: block } : object(block),
  );
}

export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  return blocksOf(content)
    .map((block) => string(block.text))
    .filter((text) => text !== undefined)
    .join('\n');
}
