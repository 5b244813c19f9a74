import { digest } from '../transcripts/stamp';

export function entryHash(entry: { readonly text: string }): string {
  return digest(entry.text);
}
