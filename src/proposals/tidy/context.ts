// The same words can mean different things under "Staging" and under "Production". A lead-in can take any form, so
// these checks do not try to recognise one: any text above a statement may change its meaning.
import { posix } from 'node:path';
import { hasEveryWord } from '../../language/comparison/sameness';
import { termsOf } from '../../language/terms';
import { scopeTerms } from '../../memory/scope';
import { parseMemory } from '../../memory/statements';
import type { Note } from './fix';
import type { StoreView } from './store-view';

/** The indent and the list, quote and checkbox markers that start a line. */
const MARKERS = /^[\s>]*(?:[-*+]\s+)?(?:\[[ xX]\] )?/;

/** Whether the text above the notes cannot make them mean different things. */
export function shareContext(notes: readonly Note[], view: StoreView): boolean {
  const isOneFile = new Set(notes.map(({ entry }) => entry.file)).size === 1;
  return isOneFile ? areAdjacent(notes, view) : notes.every((note) => !hasOwnContext(note, notes, view));
}

/** Whether the lines above a note, or the name or summaries of its file, have a word that none of `notes` has. */
export function hasOwnContext(note: Note, notes: readonly Note[], view: StoreView): boolean {
  const { entry, statement } = note;
  const said = notes.map((one) => one.statement.text).join('\n');
  const names = `${posix.parse(entry.file).dir}\n${posix.parse(entry.file).name}\n${entry.title}`;
  const saidTerms = termsOf(said);
  if (entry.kind === 'topic' && scopeTerms(names, [], 0).some((term) => !saidTerms.has(term))) return true;

  const { lines, frontmatter } = parseMemory(view.textOf(note));
  const above = lines.slice(frontmatter?.endLine ?? 0, statement.line - 1);
  const summaries = [entry.description ?? '', ...view.indexLinesOf(note).map(({ text }) => text)];
  const known = `${said}\n${entry.file}\n${entry.kind === 'topic' ? names : 'memory notes index'}`;
  return !hasEveryWord([...above, ...summaries].join('\n'), known);
}

/** Whether the notes are at the same level, with nothing between them but blank lines or, in an index, index lines. */
function areAdjacent(notes: readonly Note[], view: StoreView): boolean {
  const sorted = notes.toSorted((a, b) => a.statement.line - b.statement.line);
  const [first, last] = [sorted[0], sorted.at(-1)];
  if (!first || !last) return true;
  const isIndex = notes.every(({ entry }) => entry.kind === 'index');
  const peers = isIndex ? first.entry.statements : notes.map(({ statement }) => statement);
  // Only first lines count, because Markdown joins a lead-in to the item right above it.
  const starts = new Set(peers.map(({ line }) => line));
  const { lines } = parseMemory(view.textOf(first));
  const markersAt = (line: number): string | undefined => MARKERS.exec(lines[line - 1] ?? '')?.[0];
  for (let line = first.statement.line; line <= last.statement.line; line++) {
    if (lines[line - 1]?.trim() === '') continue;
    if (!starts.has(line) || markersAt(line) !== markersAt(first.statement.line)) return false;
  }
  return true;
}
