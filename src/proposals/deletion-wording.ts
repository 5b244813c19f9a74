// How a delete names what it removed.
import type { Note } from '../agents/notes';
import { msg, type Translatable } from '../language/translatable';
import type { ParsedEntry } from '../memory/entries';

export function countOfCopies(count: number): Translatable[] {
  return count === 0 ? [] : [count === 1 ? msg('{0} copy', count) : msg('{0} copies', count)];
}

export function growthWarnings(notes: readonly Note[]): Translatable[] {
  const commands = [...new Set(notes.flatMap(({ stoppedBy = [] }) => stoppedBy))];
  return [
    ...notes.flatMap(({ growsBack }) => growsBack ?? []),
    ...(commands.length > 0 ? [msg('To stop that, you can run: {0}.', commands.join('; '))] : []),
  ];
}

export function nameOfEntry({ kind, title, file }: ParsedEntry): Translatable {
  return kind === 'section' ? msg('the section “{0}” of {1}', title, file) : file;
}

export function countOfStatementsIn({ kind, file }: ParsedEntry, count: number): Translatable {
  if (kind === 'index')
    return count === 1 ? msg('{0} line of {1}', count, file) : msg('{0} lines of {1}', count, file);
  return count === 1 ? msg('{0} statement of {1}', count, file) : msg('{0} statements of {1}', count, file);
}

export function deletionLabel([first = '', ...more]: readonly Translatable[]): Translatable {
  return more.length > 0 ? msg('Delete {0} and {1} more', first, more.length) : msg('Delete {0}', first);
}
