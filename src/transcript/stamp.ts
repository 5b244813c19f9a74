import { createHash } from 'node:crypto';
import { statSync, type Stats } from 'node:fs';

/** Changes with every write to a file, even one that sets its dates back. */
export function stampOf({ ino, size, ctimeMs, mtimeMs }: Stats): string {
  return `${ino}:${size}:${ctimeMs}:${mtimeMs}`;
}

/** Empty for a file that is missing or out of reach. */
export function stampAt(path: string): string {
  try {
    return stampOf(statSync(path));
  } catch {
    return '';
  }
}

export function digestOf(data: string | Buffer): string {
  return createHash('sha1').update(data).digest('base64url');
}
