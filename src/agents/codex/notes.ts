import { msg } from '../../language/translatable';
import type { MemoryDocument } from '../../memory/document';
import type { Note, NoteScope, StoreContent } from '../notes';
import { citedStatementsOf, type CitedStatement } from './citations';
import { Copies } from './copies';
import { ownFolderTest, type IsOwn } from './projects';

const GROWS_BACK = msg(
  'Codex can write it again from its database, unless you tell Codex to forget it, or delete its thread and transcript.',
);

/** One audit asks several times about the same files. */
const latest = new Map<string, { documents: readonly MemoryDocument[]; copies: Copies }>();

export function copiesIn({ path, documents }: Pick<StoreContent, 'path' | 'documents'>): Copies {
  const known = latest.get(path);
  const isSame =
    known?.documents.length === documents.length &&
    known.documents.every(
      ({ file, text }, at) => file === documents[at]?.file && text === documents[at].text,
    );
  const copies = isSame ? known.copies : new Copies(citedStatementsOf(documents));
  latest.set(path, { documents, copies });
  return copies;
}

export function isForOtherProjects(copies: readonly CitedStatement[], isOwn: IsOwn): boolean {
  return copies.every(({ projects }) => projects.length > 0 && !projects.some(isOwn));
}

export function notesIn(store: StoreContent, scope?: NoteScope): Note[] {
  const isOwn = scope ? ownFolderTest(scope) : () => true;
  return copiesIn(store).groups.map((copies) => {
    const threads = copies.flatMap((copy) => copy.threads);
    const folders = threads.flatMap(({ cwd }) => cwd ?? []);
    return {
      copies,
      growsBack: threads.length > 0 ? GROWS_BACK : undefined,
      stoppedBy: threads.map(({ id }) => `codex delete ${id}`),
      learnedIn: folders.some(isOwn) ? undefined : folders[0],
      isForOtherProjects: isForOtherProjects(copies, isOwn),
    };
  });
}
