import { t } from '@vscode/l10n';
import { isIndexFile } from '../memory/document';
import type { StoreRule } from './store-rule';

/** The end of the index that no session is given. It is one finding, at the cut, however much lies below. */
export const notLoaded: StoreRule = {
  id: 'not-loaded',
  check: ({ load, documents, entries }) => {
    const file = documents.find((document) => isIndexFile(document.file))?.file;
    if (!load || load.cutAt === null || file === undefined) return [];
    const { cutAt, lines, maxLines, characters, maxCharacters } = load;
    const lost = entries
      .flatMap((entry) => (entry.file === file ? entry.statements : []))
      .filter(({ endLine }) => endLine >= cutAt);
    const size =
      characters / maxCharacters > lines / maxLines
        ? t(
            'It has {0} characters, and the limit is {1}.',
            characters.toLocaleString('en'),
            maxCharacters.toLocaleString('en'),
          )
        : t('It has {0} lines, and the limit is {1}.', lines, maxLines);
    const cut =
      lost.length === 0
        ? t('The agent does not load {0} from line {1} on.', file, cutAt)
        : lost.length === 1
          ? t(
              'The agent does not load {0} from line {1} on, which leaves out {2} statement.',
              file,
              cutAt,
              lost.length,
            )
          : t(
              'The agent does not load {0} from line {1} on, which leaves out {2} statements.',
              file,
              cutAt,
              lost.length,
            );
    const message = `${cut} ${size}`;
    return [{ file, line: cutAt, rank: 'normal', message }];
  },
};
