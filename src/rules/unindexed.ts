import { posix } from 'node:path';
import { t } from '@vscode/l10n';
import { escapeRegExp } from '../language/regexp';
import { bodyOf, type ParsedEntry } from '../memory/entries';
import { nameResolverFor } from '../memory/entry-names';
import { linksIn, resolverFor } from '../memory/links';
import type { StoreRule, WholeStore } from './store-rule';

const FILE_NAME = /(?<![\p{L}\p{N}_.-])[\p{L}\p{N}_.-]{1,200}\.md\b/giu;

/** A topic that the agent cannot reach from the index. Where there is no index, the client writes one by itself. */
export const unindexed: StoreRule = {
  id: 'unindexed',
  check: (store) =>
    unreached(store).flatMap(({ file, statements }) => {
      const first = bodyOf(statements)[0] ?? statements[0];
      const message = t('No line of the index links to {0}, so the agent is not told that it exists.', file);
      return first ? { file, line: first.line, rank: 'normal', message } : [];
    }),
};

function unreached({ documents, entries, index }: WholeStore): ParsedEntry[] {
  if (!index) return [];
  const listed = new Set(entries.flatMap(({ statements }) => statements.flatMap(({ links }) => links)));
  const topics = entries.filter(({ kind, file }) => kind === 'topic' && !listed.has(file));
  if (topics.length === 0) return [];

  const texts = new Map(documents.map(({ file, text }) => [file, text]));
  const resolve = resolverFor([...texts.keys()]);
  const byName = nameResolverFor(entries);
  const isInNamedFolder = (file: string): boolean =>
    file.includes('/') && new RegExp(`${escapeRegExp(posix.dirname(file))}/(?![\\w-])`).test(index.text);
  const reached = new Set([index.file, ...listed, ...topics.map(({ file }) => file).filter(isInNamedFolder)]);
  // A set's loop also visits what is added on the way.
  for (const file of reached) {
    const text = texts.get(file) ?? '';
    if (!/\[\[|\.md/i.test(text)) continue;
    for (const link of linksIn(text, file, resolve))
      reached.add(resolve(link.file) ?? byName(posix.basename(link.file)) ?? file);
    for (const name of text.match(FILE_NAME) ?? []) reached.add(byName(name) ?? file);
  }
  return topics.filter(({ file }) => !reached.has(file));
}
