// Gemini CLI never checks whether it has saved a fact before, so a store may hold the same one in several places.
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { msg } from '../../language/translatable';
import { isSelfContained } from '../../memory/content';
import { statementKey } from '../../memory/statements';
import { textAt } from '../../transcripts/disk';
import type { Note, StoreContent } from '../notes';
import { groupCopies, scopedStatementsIn } from '../same-words';
import { INDEX, isProjectMemory } from './layout';
import { linesAdded, patchOperations, textsOf } from './patches';

const IN_INBOX = msg(
  'A patch in Gemini CLI’s inbox would add it again. Dismiss the patch with /memory inbox.',
);

export function notesIn(store: StoreContent): Note[] {
  const statements = scopedStatementsIn(store)
    .filter(({ entry, text }) => entry.kind !== 'index' && isSelfContained(text))
    .sort((a, b) => Number(b.file === INDEX) - Number(a.file === INDEX));
  const proposed = proposedFor(store.path);
  return groupCopies(statements).flatMap((copies): Note | [] => {
    const growsBack = proposed.includes(statementKey(copies[0]?.text ?? '')) ? IN_INBOX : undefined;
    return copies.length > 1 || growsBack
      ? { copies: copies.map(({ file, line }) => ({ file, line })), growsBack }
      : [];
  });
}

/** The text that waiting patches would add. Those for the global memory wait in the inbox of any project. */
function proposedFor(store: string): string {
  const pattern = isProjectMemory(store)
    ? '.inbox/private/**/*.patch'
    : 'tmp/*/memory/.inbox/global/**/*.patch';
  const operations = fastGlob
    .sync(pattern, { cwd: store, suppressErrors: true })
    .flatMap((name) => patchOperations(textAt(join(store, name)) ?? ''));
  return statementKey(operations.flatMap((one) => linesAdded(...textsOf(one))).join('\n'));
}
