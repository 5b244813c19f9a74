import { posix } from 'node:path';
import { t } from '@vscode/l10n';
import { maskInlineCode } from '../language/inline-code';
import { nameResolverFor } from '../memory/entry-names';
import { linksIn, resolverFor } from '../memory/links';
import type { PlacedResult, StoreRule } from './store-rule';
import { quoted } from './wording';

/** A link in the index to a missing file. Topics are not checked, because there `[[name]]` may mark a note that is yet to be written. */
export const deadLink: StoreRule = {
  id: 'dead-link',
  check: ({ documents, entries, isOnDisk }) => {
    const resolve = resolverFor(documents.map(({ file }) => file));
    const byName = nameResolverFor(entries);
    const results: PlacedResult[] = [];
    for (const { file, statements } of entries.filter(({ kind }) => kind !== 'topic')) {
      for (const { text, line, links } of statements) {
        if (links.every((link) => resolve(link) !== undefined)) continue;
        const prose = maskInlineCode(text).replace(/<!--[^]{0,2000}?-->/g, '');
        const dead = linksIn(prose, file, resolve)
          .filter(({ form, file: name }) => !(form === 'wiki' && byName(posix.basename(name))))
          .map((link) => link.file)
          .filter((name) => links.includes(name) && resolve(name) === undefined && !isOnDisk(name));
        for (const name of new Set(dead)) {
          const message = t('This links to {0}, which is not in the store or the workspace.', quoted(name));
          results.push({ file, line, rank: 'normal', message, about: name });
        }
      }
    }
    return results;
  },
};
