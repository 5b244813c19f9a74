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
