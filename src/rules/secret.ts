import { memoized } from '../language/memoized';
import { secretsIn } from '../language/secrets';
import { linesOf } from '../memory/document';
import type { StoreRule } from './store-rule';

const NAMES: Readonly<Record<string, string>> = {
  basicauth: 'a password in an address',
  'database-connection-string': 'a database password',
  privatekey: 'a private key',
};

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
        message: `This holds what looks like ${NAMES[kind] ?? `a credential (${kind})`}. Remove it and revoke it: transcripts may hold it too.`,
      })),
    ),
};
