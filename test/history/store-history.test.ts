import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Journal } from '../../src/history/journal';
import { folderOfStore } from '../../src/history/state-folder';
import { MAX_EARLIER_MB, MAX_EARLIER_VERSIONS, StoreHistory } from '../../src/history/store-history';
import { project } from '../support/project';
import { Reviewer, reviewerOf } from '../support/reviewer';
import { worded } from '../support/worded';

function reopened(path) {
  const journal = new Journal(path);
  journal.refresh();
  return journal;
}

test('a spoiled byte loses only its own line, which is set aside and reported', () => {
  const { root } = project();
  const values = ['alpha', 'beta', 'gamma'];
  let run = 0;
  fc.assert(
    fc.property(fc.nat(), fc.nat(), (line, column) => {
      const path = join(root, `${run++}.jsonl`);
      new Journal(path).put(values.map((value) => [value, JSON.stringify(value)]));
      const lines = readFileSync(path, 'utf8').split('\n');
      const hit = line % values.length;
      const at = column % lines[hit].length;
      lines[hit] = `${lines[hit].slice(0, at)}\0${lines[hit].slice(at + 1)}`;
      writeFileSync(path, lines.join('\n'));
      reopened(path).put([['delta', '"delta"']]);
      expect(
        reopened(path)
          .entries()
          .map(([, value]) => value),
      ).toEqual([...values.toSpliced(hit, 1), 'delta']);
      expect(reopened(path).gaps).toHaveLength(1);
      expect(readFileSync(`${path}.damaged`, 'utf8')).toBe(`${lines[hit]}\n`);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test.each([
  ['a line that was cut short', (text) => `${text}["b",1`],
  ['Windows line endings and no last one', (text) => text.replaceAll('\n', '\r\n').trimEnd()],
])('%s is no damage', (_, resave) => {
  const path = join(project().root, 'journal.jsonl');
  new Journal(path).put([
    ['a', '1'],
    ['z', '2'],
  ]);
  writeFileSync(path, resave(readFileSync(path, 'utf8')));
  reopened(path).put([['c', '3']]);
  expect([reopened(path).entries(), reopened(path).gaps]).toEqual([
    [
      ['a', 1],
      ['z', 2],
      ['c', 3],
    ],
    [],
  ]);
});

test('with a version’s bytes damaged, the others are still restored, and the present ones are saved again', async () => {
  const it = project().saves('a.md', 'Alpha.\n').saves('b.md', 'Beta.\n').saves('c.md', 'Gamma.\n');
  await reviewerOf(it);
  const path = join(folderOfStore(it.stateDir, it.store), 'contents.jsonl');
  const [a, b, c] = readFileSync(path, 'utf8').split('\n');
  writeFileSync(path, `${a.slice(5)}\n${b}\n${c.slice(5)}\n`);
  for (const file of ['a.md', 'b.md']) rmSync(join(it.store, file));
  const person = new Reviewer(it);
  expect(worded((await person.report()).gaps)).toMatchObject([
    { reason: expect.stringContaining('damaged') },
  ]);
  await expect(person.reverts('a.md')).rejects.toThrow('is damaged');
  rmSync(join(it.store, 'c.md'));
  await person.reverts('b.md', 'c.md');
  expect([it.read('b.md'), it.read('c.md')]).toEqual(['Beta.\n', 'Gamma.\n']);
});

test.skipIf(process.platform === 'win32')('all that is kept is private', async () => {
  const it = project();
  it.session().writes('a.md', 'Alpha.\n');
  await reviewerOf(it);
  const modes = ['.', ...readdirSync(it.stateDir, { recursive: true })].map(
    (name) => statSync(join(it.stateDir, name)).mode & 0o777,
  );
  expect(new Set(modes)).toEqual(new Set([0o700, 0o600]));
});

test(
  'past the limit on size the oldest versions go, but not the one that a revert needs',
  { tags: ['slow'] },
  async () => {
    const it = project().saves('a.md', 'Reviewed.\n');
    const person = await reviewerOf(it);
    const history = new StoreHistory(it.stateDir, it.store);
    const large = (fill) => ({
      file: 'large.md',
      bytes: Buffer.alloc(3 * 2 ** 20, fill),
      mode: null,
      writer: 'baseline',
    });
    it.saves('a.md', 'Planted.\n');
    await person.look();
    for (let fill = 0; fill < 40; fill++) history.record([large(fill)]);
    expect(history.files.get('large.md').length).toBeLessThanOrEqual(MAX_EARLIER_MB / 4 + 1);
    expect(statSync(join(folderOfStore(it.stateDir, it.store), 'contents.jsonl')).size).toBeLessThan(
      1.7 * MAX_EARLIER_MB * 2 ** 20,
    );
    await person.reverts('a.md');
    expect(it.read('a.md')).toBe('Reviewed.\n');
  },
);

test('past the limit on number the oldest versions go, and what was reviewed stays reviewed', async () => {
  const it = project().saves('a.md', 'One.\n');
  const person = await reviewerOf(it);
  it.saves('a.md', 'Two.\n');
  await person.accepts();
  appendFileSync(join(it.store, 'a.md'), '\n');
  await person.look();
  const history = new StoreHistory(it.stateDir, it.store);
  const files = Array.from({ length: MAX_EARLIER_VERSIONS / 2 }, (_, at) => `${at}.md`);
  for (const bytes of [Buffer.from('x'), null])
    history.record(files.map((file) => ({ file, bytes, mode: null, writer: 'baseline' })));
  expect(history.files.get('a.md')).toHaveLength(1);
  expect(await person.changes()).toEqual([]);
});
