// Whether a fix would remove words that are nowhere else in memory. Such a fix is not made without asking.
import { addsNothing, hasEveryWord } from '../../language/comparison/sameness';
import { bodyOf } from '../../memory/entries';
import { isExplanation } from '../../memory/explanations';
import { resolverFor } from '../../memory/links';
import { parseMemory } from '../../memory/statements';
import { FileDraft } from '../draft';
import { unlist } from '../listings';
import { outcomeForSummary } from '../summaries';
import type { Note } from './fix';
import { removalOf } from './priority';
import type { StoreView } from './store-view';

/** A question, or text that is struck out, does not state what its words say. */
const NOT_STATED = /[?？]|~~/g;

const resolveNothing = resolverFor([]);

/** Whether a copy, or the explanation, description or index line that would go with it, has words that `best` lacks. */
export function copyHasOwnWords(copy: Note, best: Note, view: StoreView): boolean {
  const [own, kept] = [copy.statement.text, best.statement.text];
  // One more word can narrow a ban, and then the wider ban would be lost.
  if (!addsNothing(own, kept) || (copy.statement.halting && !addsNothing(kept, own))) return true;
  if (own.match(NOT_STATED)?.join() !== kept.match(NOT_STATED)?.join()) return true;
  if (copy.entry === best.entry) return false;

  const keptTexts = [...best.entry.statements, ...view.indexLinesOf(best)].map(({ text }) => text);
  const { explanations } = removalOf(view, copy);
  if (explanations.some((explanation) => !keptTexts.some((text) => addsNothing(explanation.text, text))))
    return true;

  const staying = bodyOf(copy.entry.statements)
    .filter((one) => one !== copy.statement && !isExplanation(one.text, view.layout))
    .map(({ text }) => text);
  const descriptions = copy.entry.statements.filter(({ kind }) => kind === 'description');
  const summaries = [...descriptions, ...view.indexLinesOf(copy)]
    .map(({ text }) => text)
    .filter((text) => staying.length === 0 || outcomeForSummary(text, { going: [own], staying }) !== 'stays');
  const headings = staying.length === 0 ? headingsOf(copy, view) : [];
  const names = [copy, best].flatMap(({ entry }) => [entry.file, entry.title]);
  const known = [...keptTexts, ...staying, ...headingsOf(best, view), ...names].join('\n');
  return !hasEveryWord([...summaries, ...headings].join('\n'), known);
}

/** Whether taking the dead links out of an index line would take more than the names of the missing files. */
export function deadLinksHaveOwnWords({ entry, statement }: Note): boolean {
  const dead = statement.findings.flatMap(({ rule, about }) => (rule === 'dead-link' ? (about ?? []) : []));
  const source = statement.kind === 'row' ? statement.text : `- ${statement.text.replaceAll('\n', '\n  ')}`;
  const draft = new FileDraft(Buffer.from(source));
  const alone = { ...statement, line: 1, endLine: draft.original.lines.length };
  unlist(
    draft,
    { index: entry.file, statement: alone, files: dead, isIndexLine: true },
    new Set(dead),
    resolveNothing,
  );
  return !hasEveryWord(source, [draft.toBytes().toString(), ...dead].join('\n'));
}

function headingsOf(note: Note, view: StoreView): string[] {
  const { line: first, endLine: last } = note.entry;
  return parseMemory(view.textOf(note))
    .headings.filter(({ line }) => first <= line && line <= last)
    .map(({ text }) => text);
}
