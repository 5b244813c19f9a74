import { statementKey } from '../memory/statements';
import { digest } from '../transcripts/stamp';

/** The state folder stores these ids for Keep marks, so how they are computed is part of its format. */
export function statementId(store: string, file: string, text: string): string {
  // Only the end of the store's path counts, so that ids survive moving or mounting the config folder.
  return digest(store.split(/[/\\]/).slice(-3).join('/'), file, statementKey(text));
}
