import { createHash } from 'node:crypto';
import { statementKey } from '../memory/statements';

export function digest(...parts: string[]): string {
  return createHash('sha256').update(parts.join('\0')).digest('hex').slice(0, 24);
}

/** The state folder stores these for what the person kept, so the recipe is part of its format. */
export function statementId(store: string, file: string, text: string): string {
  // By the end of its path alone, so that a moved or mounted config folder keeps them.
  return digest(store.split(/[/\\]/).slice(-3).join('/'), file, statementKey(text));
}

export function entryHash(entry: { readonly text: string }): string {
  return digest(entry.text);
}
