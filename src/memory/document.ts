/** A memory file's text, whether it is on disk, in an editor or only proposed. */
export interface MemoryDocument {
  /** Relative to its store, with `/`. */
  readonly file: string;
  readonly text: string;
}

/** Lines as an editor counts them, without their endings or a byte order mark. */
export function linesOf(text: string): string[] {
  return text.replace(/^\uFEFF/, '').split(/\r\n|\n|\r/);
}
