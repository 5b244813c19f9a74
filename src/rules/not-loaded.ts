import { t } from '@vscode/l10n';
import type { IndexLoad } from '../memory/index-load';
import type { StoreRule } from './store-rule';

/** Above this share of the limit, a few sessions can fill the index. A lower value warns earlier. */
const NEARLY_FULL = 0.9;

/** The end of an index that the agent does not load. There is one finding, on the first line that is cut off. */
export const notLoaded: StoreRule = {
  id: 'not-loaded',
  check: ({ load, index, entries }) => {
    if (!load || load.cutAt === null || !index) return [];
    const { file } = index;
    const { cutAt } = load;
    const lost = entries
      .flatMap((entry) => (entry.file === file ? entry.statements : []))
      .filter(({ endLine }) => endLine >= cutAt);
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
    const message = `${cut} ${sizeOf(load)}`;
    return [{ file, line: cutAt, rank: 'normal', message }];
  },
};

/** A sentence for an index that is loaded whole, but close to a limit. Nothing is lost yet, so it is not a finding. */
export function nearlyFullNotice(
  index: (IndexLoad & { readonly file: string }) | undefined,
): string | undefined {
  if (index?.cutAt !== null || index.fullness < NEARLY_FULL) return undefined;
  return `${t('{0} is nearly full.', index.file)} ${sizeOf(index)} ${t('The agent will not load anything past the limit.')}`;
}

function sizeOf({ lines, maxLines, characters, maxCharacters }: IndexLoad): string {
  return characters / maxCharacters > lines / maxLines
    ? t(
        'It has {0} characters, and the limit is {1}.',
        characters.toLocaleString('en'),
        maxCharacters.toLocaleString('en'),
      )
    : t('It has {0} lines, and the limit is {1}.', lines, maxLines);
}
