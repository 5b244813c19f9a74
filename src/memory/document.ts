/** A memory file's text, whether it is on disk, in an editor or only proposed. */
export interface MemoryDocument {
  /** Relative to its store, with `/`. */
  readonly file: string;
  readonly text: string;
}

export const INDEX_FILE = 'MEMORY.md';

/** The client finds `memory.md` too where the file system ignores case. */
export function isIndexFile(file: string): boolean {
  return file.toLowerCase() === INDEX_FILE.toLowerCase();
}

/** Lines as an editor counts them, without their endings or a byte order mark. */
export function linesOf(text: string): string[] {
  return text.replace(/^\uFEFF/, '').split(/\r\n|\n|\r/);
}
