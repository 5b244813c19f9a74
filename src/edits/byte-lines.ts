/** One line of a file, as Latin-1: each character is a byte, so invalid UTF-8 survives. */
export interface ByteLine {
  readonly content: string;
  /** The line ending. The last line may have none. */
  readonly ending: string;
}

export interface ByteLines {
  /** The byte order mark, or nothing. It belongs to the file, not to its first line. */
  readonly mark: string;
  readonly lines: readonly ByteLine[];
}

const BYTE_ORDER_MARK = '\xEF\xBB\xBF';

/** Splits at the same line endings as `linesOf`, so line numbers agree. */
export function splitBytes(bytes: Buffer): ByteLines {
  const all = bytes.toString('latin1');
  const mark = all.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const lines = [...all.slice(mark.length).matchAll(/([^\r\n]*)(\r\n|\n|\r|$)/g)]
    .filter(([whole]) => whole !== '')
    .map(([, content = '', ending = '']) => ({ content, ending }));
  return { mark, lines };
}

/** A line with no ending gets one if it is no longer the last. */
export function joinBytes({ mark, lines }: ByteLines): Buffer {
  const usual = lines.find(({ ending }) => ending !== '')?.ending ?? '\n';
  const parts = lines.map(
    ({ content, ending }, at) => content + (ending || (at < lines.length - 1 ? usual : '')),
  );
  return Buffer.from(mark + parts.join(''), 'latin1');
}

export function textOf(content: string): string {
  return Buffer.from(content, 'latin1').toString();
}

/** Replaces a range, given as offsets into `textOf(content)`, with a text. */
export function cutBytes(content: string, start: number, end: number, insert = ''): string {
  const inserted = Buffer.from(insert).toString('latin1');
  return content.slice(0, byteOffset(content, start)) + inserted + content.slice(byteOffset(content, end));
}

/** Encoding the text again would miscount invalid bytes, so this searches for the longest prefix that fits. */
function byteOffset(content: string, offset: number): number {
  let [low, high] = [0, content.length];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (textOf(content.slice(0, middle)).length <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}
