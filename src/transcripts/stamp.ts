import { hash } from 'node:crypto';
import { statSync, type Stats } from 'node:fs';

/** Changes with every write to a file, even one that sets its dates back. */
export function stampOf({ ino, size, ctimeMs, mtimeMs }: Stats): string {
  // V8 would store a template string as a tree of its parts, at five times the size.
  return [ino, size, ctimeMs, mtimeMs].join(':');
}

/** Empty only for a file that is missing. */
export function stampAt(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? stampOf(stats) : '';
  } catch {
    return 'out of reach';
  }
}

export function digestOf(data: string | Buffer): string {
  return hash('sha1', data, 'base64url');
}

/** Keys and ids in the state folder are made with this, so changing it would change the folder's format. */
export function digest(...parts: string[]): string {
  return hash('sha256', parts.join('\0'), 'hex').slice(0, 24);
}
