import { digest } from '../transcripts/stamp';

export { statementId } from '../history/statement-id';

export function entryHash(entry: { readonly text: string }): string {
  return digest(entry.text);
}
