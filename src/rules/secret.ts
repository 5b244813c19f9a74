import { t } from '@vscode/l10n';
import { memoized } from '../language/memoized';
import { secretsIn } from '../language/secrets';
import { linesOf } from '../memory/document';
import type { StoreRule } from './store-rule';

function nameOf(kind: string): string {
  if (kind === 'basicauth') return t('a password in an address');
  if (kind === 'database-connection-string') return t('a database password');
  if (kind === 'password') return t('a password');
  if (kind === 'key' || kind === 'token') return t('a key or token');
  return kind === 'privatekey' ? t('a private key') : t('a credential ({0})', kind);
}

const secretLines = memoized((text) => {
  const kinds = new Map<number, string>();
  let [line, offset] = [1, 0];
  for (const { kind, start } of secretsIn(text)) {
    line += linesOf(text.slice(offset, start)).length - 1;
    offset = start;
    kinds.set(line, kind);
  }
  return [...kinds];
});

/** A credential anywhere in a file, code and frontmatter included. */
export const secret: StoreRule = {
  id: 'secret',
  check: ({ documents }) =>
    documents.flatMap(({ file, text }) =>
      secretLines(text).map(([line, kind]) => ({
        file,
        line,
        rank: 'urgent',
        message: t(
          'This contains what looks like {0}. Remove it and revoke it: transcripts may contain it too.',
          nameOf(kind),
        ),
      })),
    ),
};
