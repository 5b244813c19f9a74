import { relative } from 'node:path';
import { t } from '@vscode/l10n';
import { readStore } from '../audit/store-files';
import { joinBytes, splitBytes } from '../edits/byte-lines';
import { EMPTY_PLAN, fileChange, type Plan } from '../edits/plan';
import { Refusal } from '../history/refusal';
import { msg, translate } from '../language/translatable';
import { sameContent } from '../memory/content';
import { indexLinesIn } from '../memory/entries';
import { isIndexFile } from '../memory/layout';
import { resolverFor } from '../memory/links';
import { parseMemory, statementKey } from '../memory/statements';
import { FileDraft, linesIn } from './draft';
import { unlisted } from './index-lines';

export interface StoreCopy {
  readonly plan: Plan;
  /** Files that are not copied: another of that name is here, or they cannot be read. */
  readonly skipped: readonly string[];
}

/** Copies a store into another. Nothing that is there is overwritten, and the two indexes are joined. */
export function planStoreCopy(from: string, to: string): StoreCopy {
  const [source, target] = [readStore(from), readStore(to)];
  const { layout } = target;
  const [unread] = target.gaps.filter(({ path }) => isIndexFile(relative(to, path), layout) || path === to);
  if (unread && !target.files.some(({ file }) => isIndexFile(file, layout)))
    throw new Refusal(
      t('Nothing was copied, because {0} cannot be edited: {1}.', unread.path, translate(unread.reason)),
    );
  const here = new Map(target.files.map((one) => [one.file, one]));
  const resolve = resolverFor([...here.keys()]);
  const topics = source.files.filter(({ file }) => !isIndexFile(file, layout));
  const clashing = topics.filter(({ file, text }) => {
    const own = here.get(resolve(file) ?? '');
    return own && !sameContent(own.text, text, layout);
  });
  const changes = topics
    .filter(({ file }) => resolve(file) === undefined)
    .map(({ file, bytes, mode }) => ({ ...fileChange({ store: to, file }, null, bytes), mode }));

  const [theirs, ours] = [source, target].map(({ files }) =>
    files.find(({ file }) => isIndexFile(file, layout)),
  );
  const lines =
    theirs &&
    clashing.reduce<Buffer | null>((bytes, { file }) => unlisted(file, bytes, layout), theirs.bytes);
  const index = lines && (ours ? joined(ours.bytes, lines, ours.file) : lines);
  const files = [
    ...(theirs && index
      ? [fileChange({ store: to, file: (ours ?? theirs).file }, ours?.bytes ?? null, index)]
      : []),
    ...changes,
  ].filter(({ before, after }) => before !== after);
  const isRead = (file: string): boolean => source.files.some((one) => one.file === file);
  const unreadable = source.gaps.map(({ path }) => relative(from, path)).filter((file) => !isRead(file));
  return {
    plan: { ...EMPTY_PLAN, label: msg('Copy memory from {0}', from), stores: [to], files },
    skipped: [...clashing.map(({ file }) => file), ...unreadable],
  };
}

/** The target's index, followed by the lines that only the copied index has. */
function joined(ours: Buffer, theirs: Buffer, file: string): Buffer {
  const [own, draft] = [parseMemory(ours.toString()), new FileDraft(theirs)];
  const { frontmatter, headings, lines } = draft.original;
  const known = new Set(own.lines.map(statementKey));
  const said = new Set(own.statements.map(({ text }) => statementKey(text)));
  const title = headings.filter(
    ({ level, line }, at) => at === 0 && level === 1 && known.has(statementKey(lines[line - 1] ?? '')),
  );
  // A statement depends on its neighbours, so only repeated index lines are left out individually.
  const listed = indexLinesIn({ file, text: theirs.toString() }).filter(({ text }) =>
    said.has(statementKey(text)),
  );
  draft.remove([
    ...[...(frontmatter ? [frontmatter] : []), ...listed].flatMap(linesIn),
    ...title.map(({ line }) => line),
  ]);
  const rest = draft.toBytes();
  if (parseMemory(rest.toString()).lines.every((line) => line.trim() === '' || known.has(statementKey(line))))
    return ours;

  const { mark, lines: top } = splitBytes(ours);
  const all = splitBytes(rest).lines;
  const added = all.slice(all.findIndex(({ content }) => content.trim() !== ''));
  const isItem = (content = ''): boolean => /^[-*+]\s/.test(content);
  const last = top.at(-1)?.content ?? '';
  const gap = last.trim() === '' || (isItem(last) && isItem(added[0]?.content)) ? [] : [{ content: '' }];
  const ending = top.find((line) => line.ending !== '')?.ending ?? '\n';
  return joinBytes({
    mark,
    lines: [...top, ...[...gap, ...added].map(({ content }) => ({ content, ending }))],
  });
}
