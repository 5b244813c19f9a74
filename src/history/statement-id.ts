import { statementKey } from '../memory/statements';
import { digest } from '../transcripts/stamp';

/** The state folder stores these for what the person kept, so the recipe is part of its format. */
export function statementId(store: string, file: string, text: string): string {
  // By the end of its path alone, so that a moved or mounted config folder keeps them.
  return digest(store.split(/[/\\]/).slice(-3).join('/'), file, statementKey(text));
}
