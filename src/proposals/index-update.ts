import { sidesOf, type Sides } from '../audit/changes/file-versions';
import { joinBytes, splitBytes, textOf } from '../edits/byte-lines';
import { currentBytes } from '../edits/memory-files';
import { EMPTY_PLAN, fileChange, type Plan } from '../edits/plan';
import type { StoreHistory } from '../history/store-history';
import { repeats } from '../language/comparison/restating';
import { sentencesOf } from '../language/sentences';
import { msg } from '../language/translatable';
import { statementsOnlyIn } from '../memory/content';
import { bodyOf, entriesOf, type ParsedEntry } from '../memory/entries';
import { isIndexFile, type Layout } from '../memory/layout';
import { isIndexLine, linksIn, resolverFor } from '../memory/links';
import { indexLine, mentionsOf, unlisted, withLine } from './index-lines';

/** Updates an entry's index line after the user edited the entry. Undefined if the line is right as it is. */
export function planIndexUpdate(history: StoreHistory, file: string): Plan | undefined {
  const { layout } = history;
  const index = [...history.files.keys()].find(
    (name) => isIndexFile(name, layout) && history.latest(name)?.hash,
  );
  const sides = isIndexFile(file, layout) ? undefined : sidesOf(history, file, 'logged');
  if (index === undefined || !sides) return undefined;
  const place = { store: history.store, file: index };
  const before = currentBytes(place);
  const after = before && updated(before, file, sides, layout);
  if (!after || after.equals(before)) return undefined;
  return {
    ...EMPTY_PLAN,
    label: msg('Update the index line of {0}', file),
    stores: [place.store],
    files: [fileChange(place, before, after)],
    indexLines: 1,
    subjects: [file],
  };
}

function updated(index: Buffer, file: string, sides: Sides, layout: Layout): Buffer | null {
  const form = layout.index;
  if (!form) return null;
  const entryOf = (text: string | null): ParsedEntry | undefined =>
    text === null ? undefined : entriesOf([{ file, text }], layout)[0];
  const [old, entry] = [entryOf(sides.before), entryOf(sides.after)];
  if (!entry) return unlisted(file, index, layout);
  const mentions = mentionsOf(file, index, layout);
  if (mentions.length === 0)
    return old ? index : withLine(indexLine(file, entry.title, entry.description, form), index);

  const { mark, lines } = splitBytes(index);
  const result = [...lines];
  for (const { kind, line, endLine } of mentions) {
    const bytes = lines[line - 1];
    const text = textOf(bytes?.content ?? '');
    const links = linksIn(text, form.file, resolverFor([file]));
    const [link] = links;
    // Anything but a plain line of its own is the user's to edit.
    if (!bytes || !link || links.length > 1 || kind === 'row' || endLine > line || !isIndexLine(text, links))
      continue;
    const summary = text.slice(link.end);
    const fresh = newSummary(summary, old, entry, sides);
    if (fresh === undefined || summary.includes(fresh)) continue;
    const dash = /^\s*(?:[—–:：]|--?)\s*/.exec(summary)?.[0] ?? form.separator;
    const content = text.slice(0, link.end) + dash + fresh.replace(/\s+/g, ' ');
    result[line - 1] = { ...bytes, content: Buffer.from(content).toString('latin1') };
  }
  return joinBytes({ mark, lines: result });
}

/** The new summary is in the user's own words: their new description, or what replaced the text that the old summary repeats. */
function newSummary(
  summary: string,
  old: ParsedEntry | undefined,
  entry: ParsedEntry,
  sides: Sides,
): string | undefined {
  if (entry.description !== undefined && entry.description !== old?.description) return entry.description;
  const gone = bodyOf(statementsOnlyIn(sides.before, sides.after));
  if (!gone.some(({ text }) => repeats(summary, text))) return undefined;
  const [written] = bodyOf(statementsOnlyIn(sides.after, sides.before));
  return written && sentencesOf(written.text.replace(/\s+/g, ' '))[0]?.text.trim();
}
