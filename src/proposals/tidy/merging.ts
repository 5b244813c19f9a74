// One lesson in several entries. The wordings may differ in ways that matter, so a merge is always asked, and loses no line.
import { posix } from 'node:path';
import { t } from '@vscode/l10n';
import { joinBytes, splitBytes } from '../../edits/byte-lines';
import { msg } from '../../language/translatable';
import { parseMemory, statementKey } from '../../memory/statements';
import { entryTarget } from '../targets';
import { fixOf, locationOf, nameOf, type Note, type Question } from './fix';
import { byPriority, isFlagged } from './priority';
import type { StoreView } from './store-view';

export function mergeQuestions(view: StoreView): Question[] {
  const groups = new Map<Note, Note[]>();
  for (const [note, { other }] of view.found('duplicate')) {
    const first = other?.reworded ? view.at(other) : undefined;
    if (first) groups.set(first, [...(groups.get(first) ?? [first]), note]);
  }
  return [...groups.values()].flatMap((group) => {
    const [best, ...rest] = group.sort(byPriority) as [Note, ...Note[]];
    return rest.filter((copy) => !view.isLocked(copy)).map((copy) => questionOf(copy, best, view));
  });
}

function questionOf(copy: Note, best: Note, view: StoreView): Question {
  const { store } = view;
  const { file: into, hash } = best.entry;
  const targets = [entryTarget(store, copy.entry)];
  const reason = t('{0} gives the same lesson in other words.', nameOf(best));
  const about = { store, ...locationOf(copy), rule: 'duplicate', reason } as const;
  const fix = { ...about, text: copy.statement.text, settles: [copy, best].map(locationOf) };
  const merge = fixOf({
    ...fix,
    title: msg('Merge {0} into {1}', copy.entry.file, into),
    step: { kind: 'merge', targets, into, hash },
  });
  const remove = fixOf({
    ...fix,
    title: msg('Delete {0}', copy.entry.file),
    step: { kind: 'delete', targets },
  });
  // Moved text has no write of its own, so a merge would lose its warning.
  const mayMerge = !view.isLocked(best) && !copy.entry.statements.some(isFlagged);
  return { ...about, choices: mayMerge ? [merge, remove] : [remove] };
}

/** `into`, followed by the description and the body of `from`. A heading keeps those out of its last list or section. */
export function merged(into: Buffer, from: Buffer, fromFile: string): Buffer {
  const { mark, lines } = splitBytes(into);
  const [target, copy] = [parseMemory(into.toString()), parseMemory(from.toString())];
  const level = target.headings.some((heading) => heading.level === 1) ? '#' : '##';
  const description = copy.statements.find(({ kind }) => kind === 'description');
  const key = statementKey(description?.text ?? '');
  const isSaid = [...target.statements, ...copy.statements].some(
    (one) => one !== description && statementKey(one.text) === key,
  );
  const lead = [`${level} ${posix.basename(fromFile, '.md')}`, ...(key === '' || isSaid ? [] : [key])];
  const body = splitBytes(from).lines.slice(copy.frontmatter?.endLine ?? 0);
  const isFilled = ({ content }: { content: string }): boolean => content.trim() !== '';
  const added = [
    ...(lines.slice(-1).some(isFilled) ? [{ content: '' }] : []),
    ...splitBytes(Buffer.from(`${lead.join('\n\n')}\n\n`)).lines,
    ...body.slice(body.findIndex(isFilled)),
  ];
  const ending = lines[0]?.ending || '\n';
  return joinBytes({ mark, lines: [...lines, ...added.map(({ content }) => ({ content, ending }))] });
}
