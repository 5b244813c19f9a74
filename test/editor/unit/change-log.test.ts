import { expect, test } from 'vitest';
import { ChangeLog } from '../../../src/editor/worker/change-log';

const file = (text: string | null) => new Map(text === null ? [] : [['a.md', text]]);

function logOf(baseline: string | null, ...versions: (string | null)[]): ChangeLog {
  const log = new ChangeLog(file(baseline));
  for (const text of versions) log.observe(file(text));
  return log;
}

const newLines = (log: ChangeLog) => log.unseen().map(({ lines }) => lines);

test.each([
  ['a new file', null, ['one\n\ntwo\n'], [[1, 3]]],
  ['an added line', 'one\n', ['one\ntwo\n'], [[2]]],
  ['a deleted file', 'one\n', [null], [[]]],
  ['a line of fenced code', '```\nls\n```\n', ['```\nls\nrm x\n```\n'], [[3]]],
  ['a new description', '---\ndescription: a\n---\none\n', ['---\ndescription: b\n---\none\n'], [[2]]],
  [
    'a new stamp',
    '---\ndescription: a\n---\n\none\n',
    ['---\ndescription: "a"\nmodified: now\n---\none\n'],
    [],
  ],
  ['new line endings', 'one\ntwo\n', ['\uFEFFone\r\ntwo\r\n'], []],
  ['a file caught empty while it is rewritten', 'one\n', ['', 'one\n'], []],
  ['a file that came and went', null, ['one\n', null], []],
])('%s', (_, baseline, versions, expected) => {
  expect(newLines(logOf(baseline, ...versions))).toEqual(expected);
});

test("the person's save does not hide what an agent added before it", () => {
  const log = logOf('one\n', 'one\nagent\n', 'mine\none\nagent\n');
  log.excuseSave('a.md', 'mine\none\nagent\n');
  expect(newLines(log)).toEqual([[3]]);
});

test('other text in the editor excuses nothing', () => {
  const log = logOf('one\n', 'one\nagent\n');
  log.excuseSave('a.md', 'one\nmine\n');
  expect(newLines(log)).toEqual([[2]]);
});

test('a deleted line that an agent writes again is news', () => {
  const log = logOf('one\nbad\n', 'one\n');
  const deletion = { path: 'a.md', before: 'one\nbad\n', after: 'one\n' };
  log.excuse(deletion);
  expect(newLines(log)).toEqual([]);
  log.observe(file('one\nbad\n'));
  log.excuse(deletion);
  expect(newLines(log)).toEqual([[2]]);
});

test('what arrives while a change is being looked at stays unseen', () => {
  const log = logOf('one\n', 'one\ntwo\n');
  const [shown] = log.unseen();
  log.observe(file('one\ntwo\nthree\n'));
  log.markSeen(shown);
  expect(log.unseen()).toMatchObject([{ before: 'one\ntwo\n', lines: [3] }]);
});
