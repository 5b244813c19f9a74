import { rules } from 'secretlint-rules';
import { expect, test } from 'vitest';
import { holdsSecret, masked, maskedJson, secretsIn } from '../../src/language/secrets';
import { CREDENTIALS, DATABASE, KEY_LINE, PASSWORD, PRIVATE_KEY, TOKEN } from '../support/secrets';

test.each(CREDENTIALS.map(([lead, part, tail = '']) => [lead, part, tail]))(
  'masks a credential after %s, and keeps every offset',
  (lead, part, tail) => {
    const text = `Sign in with \`${lead}${part}${tail}\` first.`;
    const shown = masked(text);
    expect(shown).not.toContain(part.slice(0, 6));
    expect(shown).not.toContain(part.slice(-6));
    expect(shown).toMatch(/^Sign in with `.*` first\.$/);
    expect(shown).toHaveLength(text.length);
    expect(masked(shown)).toBe(shown);
  },
);

test.each([
  'Set GITHUB_TOKEN to a ghp_ token.',
  'postgres://shop:${DB_PASSWORD}@db.internal/orders',
  'https://user:password@example.com',
  'The commit is 3f2a91c0b7e4d2153f2a91c0b7e4d2153f2a91c0.',
])('leaves %s alone', (text) => {
  expect(secretsIn(text)).toEqual([]);
});

test('an address keeps all but its password', () => {
  expect(masked(DATABASE)).toBe('postgres://shop:************@db.internal:5432/orders');
});

test('a comment cannot switch the search off', () => {
  expect(secretsIn(`<!-- secretlint-disable -->\n${TOKEN}`)).toHaveLength(1);
});

test.each([
  ['whole', PRIVATE_KEY],
  ['with CRLF', PRIVATE_KEY.replaceAll('\n', '\r\n')],
  ['in JSON', JSON.stringify(PRIVATE_KEY)],
  ['cut short', PRIVATE_KEY.split('\n').slice(0, 3).join('\n')],
  ['with numbered lines', PRIVATE_KEY.replace(/^/gm, '  7→')],
])('masks a private key %s', (_, text) => {
  expect(masked(text)).not.toContain(KEY_LINE.slice(0, 12));
  expect(masked(text).split('\n')).toHaveLength(text.split('\n').length);
});

test('masked JSON is still JSON', () => {
  const json = maskedJson({ notes: [`token:\n${TOKEN}`] });
  expect(JSON.parse(json)).toEqual({ notes: [`token:\nghp_${'*'.repeat(36)}`] });
});

test('finds a secret deep in plain data, but not a masked one', () => {
  const data = (text) => new Map([['a', { texts: new Set([text]) }]]);
  expect(holdsSecret(data(DATABASE))).toBe(true);
  expect(holdsSecret(data(masked(DATABASE)))).toBe(false);
});

test('every rule of secretlint’s preset has a sample that is found', () => {
  const samples = [...CREDENTIALS.map((parts) => parts.join('')), PRIVATE_KEY];
  const found = new Set(samples.flatMap((text) => secretsIn(text).map(({ kind }) => kind)));
  const kinds = rules.map(({ meta }) => meta.id.replace('@secretlint/secretlint-rule-', ''));
  // A new rule needs a sample, and most likely a new sign to get past the quick look.
  expect(kinds.filter((kind) => !found.has(kind)).sort()).toEqual(['filter-comments', 'gcp']);
});

test('a password is starred where the text repeats it, unless it is a plain word', () => {
  expect(masked(`${DATABASE} takes ${PASSWORD}.`)).toMatch(/ takes \*{12}\.$/);
  expect(masked('postgres://shop:harbour@db.internal/orders is at the harbour')).toMatch(
    /:\*{7}@.* harbour$/,
  );
});

test('finds a secret below more levels than the stack has', () => {
  const buried = (text) => JSON.parse(`${'['.repeat(100_000)}${JSON.stringify(text)}${']'.repeat(100_000)}`);
  expect(holdsSecret(buried(DATABASE))).toBe(true);
  expect(holdsSecret(buried(masked(DATABASE)))).toBe(false);
});
