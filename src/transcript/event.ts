/** Where a statement's content came from. */
export type Source = 'user' | 'tool_result' | 'assistant' | 'unknown';

/** Something that could not be read, and so was not searched. */
export interface Gap {
  readonly path: string;
  readonly line?: number;
  readonly reason: string;
}

export function unreadable(path: string, error: unknown): Gap {
  return { path, reason: `could not be read (${(error as NodeJS.ErrnoException).code ?? String(error)})` };
}
