import { plural } from '../language/plural';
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
        ? `${characters.toLocaleString('en')} characters, and the limit is ${maxCharacters.toLocaleString('en')}`
        : `${lines} lines, and the limit is ${maxLines}`;
    const what = lost.length > 0 ? `, which leaves out ${plural(lost.length, 'statement')}` : '';
    const message = `The agent does not load ${file} from line ${cutAt} on${what}. It has ${size}.`;
    return [{ file, line: cutAt, rank: 'normal', message }];
  },
};
