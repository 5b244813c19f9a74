import { describe, expect, test } from 'vitest';
import {
  catalogs,
  problemsOf,
  problemsOfManifest,
  readJson,
  scan,
  scanSource,
} from '../../scripts/l10n/messages.mjs';

const source = scanSource();

test('every text of the source can be looked up', () => {
  expect(source.messages).toContain('Show what was searched');
  expect(source.problems).toEqual([]);
});

test('every text of the manifest has a key', () => {
  expect(problemsOfManifest(readJson('package.json'), readJson('package.nls.json'))).toEqual([]);
});

test.each(catalogs(source))('$path has every text, and no other', ({ path, english }) => {
  expect(Object.keys(english)).not.toEqual([]);
  expect(problemsOf(english, readJson(path))).toEqual([]);
});

describe('the check', () => {
  const english = { a: '$(pin) {0} of {1} [Open](command:open)' };
  const other = ['other placeholders, icons or links: a'];

  test.each([
    [{ a: '$(pin) {1} 中 {0} [開く](command:open)' }, []],
    [{}, ['missing: a']],
    [{ a: '' }, ['missing: a']],
    [{ ...english, b: '古い' }, ['left over: b']],
    [{ a: '$(pin) {0} [開く](command:open)' }, other],
    [{ a: '$(pin) {1} 中 {0} {2} [開く](command:open)' }, other],
    [{ a: '{1} 中 {0} [開く](command:open)' }, other],
    [{ a: '$(pin) {1} 中 {0} [開く](command:close)' }, other],
  ])('of %j finds %j', (translated, problems) => {
    expect(problemsOf(english, translated)).toEqual(problems);
  });

  test.each([
    ["() => t('{0} and {1}', a)", 'has not one value for each placeholder'],
    ['() => vscode.l10n.t(`Delete ${file}`)', 'translates something other than a plain string'],
    ["const reason = msg('past {0} MB')", 'has not one value for each placeholder'],
    ['const speaker = msg(`${tool} result`)', 'translates something other than a plain string'],
    ["const title = t('Delete')", 'translates at import, before the language is set'],
  ])('refuses %s', (code, problem) => {
    expect(scan('a.ts', code).problems).toEqual([`a.ts:1 ${problem}`]);
  });

  test('finds a text of the manifest with no key, a key with no text, and a text with no use', () => {
    const contributes = { commands: [{ title: 'Tidy' }, { title: '%keep%' }] };
    expect(problemsOfManifest({ contributes }, { old: 'Old' })).toEqual([
      'not a %key%: Tidy',
      'missing: keep',
      'left over: old',
    ]);
  });
});
