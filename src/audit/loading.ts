// Whether a statement reaches the agent today. It follows from the files alone.
import { layoutAt } from '../agents/registry';
import type { MemoryDocument } from '../memory/document';
import { isIndexFile } from '../memory/layout';
import { parseMemory } from '../memory/statements';
import type { Statement, Store } from './report';

export type Loading =
  /** At the start of every session. */
  | 'always'
  /** An instruction file that names the paths which it applies to. */
  | 'for-some-paths'
  /** The line of the index that links to its file is loaded. */
  | 'index-line'
  /** When the agent opens or searches its file. */
  | 'on-demand'
  /** It is past the load limit. */
  | 'cut-off'
  /** No line of the index that is loaded links to its file. */
  | 'unlisted';

/** Gives how a statement in one of the store's files is loaded. A note with copies is loaded if one of them is. */
export function loadingIn(
  { path, kind, entries, index }: Store,
  documents: readonly MemoryDocument[],
): (file: string, statement: Pick<Statement, 'line' | 'copies'>) => Loading {
  const layout = layoutAt(path);
  const cutAt = index?.cutAt ?? Infinity;
  const statements = entries.flatMap((entry) => entry.statements);
  const listed = new Set(statements.flatMap(({ line, links }) => (line < cutAt ? links : [])));
  const hasIndex = documents.some(({ file }) => isIndexFile(file, layout));
  const texts = new Map(documents.map(({ file, text }) => [file, text]));
  return (file, { line, copies = [{ file, line }] }) => {
    if (kind === 'instructions')
      return parseMemory(texts.get(file) ?? '').frontmatter?.fields.has('paths')
        ? 'for-some-paths'
        : 'always';
    if (copies.some((copy) => layout.loaded?.includes(copy.file))) return 'always';
    if (isIndexFile(file, layout)) return line < cutAt ? 'always' : 'cut-off';
    if (listed.has(file)) return 'index-line';
    return hasIndex ? 'unlisted' : 'on-demand';
  };
}

/** Agents share instruction files, but not memory. The same words in another agent's session came from elsewhere. */
export function isReadBy(
  store: Pick<Store, 'kind' | 'agent'> | undefined,
  agent: string | undefined,
): boolean {
  return store?.kind !== 'memory' || store.agent === agent;
}
