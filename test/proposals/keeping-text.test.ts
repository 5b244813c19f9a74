import { expect, test } from 'vitest';
import { parseMemory } from '../../src/memory/statements';
import { FileDraft } from '../../src/proposals/draft';
import { slotsOf } from '../../src/proposals/rewrite/blocks';
import { merged } from '../../src/proposals/tidy/merging';
import { reword } from '../../src/proposals/tidy/rewording';

test.each([
  ['- Port is 80. Source: memory/a.md#L3\n', ' Source: memory/a.md#L3\n'],
  [
    '- Port is\r\n  80. Source: memory/a.md#L3 <!-- importance: 5 -->\r\n',
    ' Source: memory/a.md#L3 <!-- importance: 5 -->\r\n',
  ],
  ['- memory [score=0.8 source=memory/a.md:3-3]\n', ' [score=0.8 source=memory/a.md:3-3]\n'],
])('a rewording keeps the citation of %j', (text, citation) => {
  const draft = new FileDraft(Buffer.from(text));
  reword(draft, draft.original.statements[0], 'Port is 90.');
  expect(draft.toBytes().toString()).toBe(`- Port is 90.${citation}`);
});

test.each([
  ['Never run:\n- make clean\n', '##'],
  ['# Never run\n- make clean', '#'],
])('a merge into %j keeps the description, and bans nothing new', (target, level) => {
  const copy = '---\ndescription: Café builds\n---\n- make test\n';
  const text = merged(Buffer.from(target), Buffer.from(copy), 'notes/builds.md').toString();
  expect(text).toBe(`${target.trimEnd()}\n\n${level} builds\n\nCafé builds\n\n- make test\n`);
  const banned = parseMemory(text).statements.filter(({ bannedBy }) => bannedBy);
  expect(banned.map((one) => one.text)).toEqual(['make clean']);
});

test('a merge does not repeat a description that the note also says', () => {
  const copy = '---\ndescription: Test first.\n---\nTest first.\n';
  expect(merged(Buffer.from('A.\r\n'), Buffer.from(copy), 'b.md').toString()).toBe(
    'A.\r\n\r\n## b\r\n\r\nTest first.\r\n',
  );
});

test('two huge versions are lined up, and each keeps all of its blocks', () => {
  const blocks = (prefix) => Array.from({ length: 20_000 }, (_, at) => ({ key: `${prefix}${at}` }));
  const commonOf = (before, after) => {
    const slots = slotsOf(before, after);
    expect(slots.flatMap((slot) => slot.before ?? [])).toEqual(before);
    expect(slots.flatMap((slot) => slot.after ?? [])).toEqual(after);
    return slots.filter((slot) => slot.before && slot.after).length;
  };
  expect(commonOf([...blocks('a'), { key: 'same' }], [...blocks('b'), { key: 'same' }])).toBe(1);
  expect(commonOf(blocks('a'), blocks('a').reverse())).toBe(0);
});
