import {
  chmodSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { logOf } from '../../src/audit/changes/file-versions';
import { applyPlan } from '../../src/edits/apply';
import { planIndexUpdate } from '../../src/proposals/index-update';
import { planRevert } from '../../src/proposals/reverting';
import { project } from '../support/project';
import { reviewerOf } from '../support/reviewer';

const INDEX = '\uFEFF# Memory\r\n\r\n- [A](a.md) — first\r\n- [B](b.md) — second\r\n- [C](c.md) — third\r\n';
const note = (description, body) => `---\nname: a\ndescription: ${description}\n---\n\n${body}\n`;

function shop() {
  return project()
    .saves('MEMORY.md', INDEX)
    .saves('a.md', note('first', 'Alpha.'))
    .saves('b.md', Buffer.from('Caf\xe9.', 'latin1'))
    .saves('c.md', 'One.\n\nTwo.\n\nThree.\n');
}

const bytesIn = ({ store }) =>
  Object.fromEntries(readdirSync(store).map((file) => [file, readFileSync(join(store, file), 'latin1')]));
const remove = (it, ...files) => files.forEach((file) => rmSync(join(it.store, file), { force: true }));

test('after any changes, reverting each in any order brings back every byte', async () => {
  const file = fc.constantFrom('MEMORY.md', 'a.md', 'b.md', 'c.md', 'd.md');
  const text = fc.constantFrom(
    null,
    '',
    'Other.\n',
    '- [D](d.md)\n- [C](c.md) — third\n',
    '- [A](a.md) — changed',
  );
  const steps = fc.array(fc.tuple(file, text, fc.boolean()), { minLength: 1, maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(steps, fc.infiniteStream(fc.nat()), async (edits, picks) => {
      const it = shop();
      const before = bytesIn(it);
      const person = await reviewerOf(it);
      for (const [name, content, isSeen] of edits) {
        if (content === null) remove(it, name);
        else it.saves(name, content);
        if (isSeen) await person.look();
      }
      for (let left; (left = (await person.look()).changes).length > 0;)
        await person
          .reverts(left[picks.next().value % left.length].file)
          .catch((error) => expect(error.message).toContain('The index changed together with'));
      expect(bytesIn(it)).toEqual(before);
    }),
    { seed: 4, numRuns: 40 },
  );
});

test('a deleted file comes back with its mode, and its index line where it was', async () => {
  const it = shop();
  chmodSync(join(it.store, 'a.md'), 0o600);
  const person = await reviewerOf(it);
  remove(it, 'a.md');
  it.saves('MEMORY.md', `${INDEX.replace('- [A](a.md) — first\r\n', '')}- [E](e.md)\r\n`);
  await person.accepts();
  await person.restores('a.md');
  expect(it.read('MEMORY.md')).toBe(`${INDEX}- [E](e.md)\r\n`);
  expect(statSync(join(it.store, 'a.md')).mode & 0o777).toBe(0o600);
  expect(await person.changes()).toEqual([]);
});

test('reverting an added entry takes its index line along', async () => {
  const person = await reviewerOf(shop());
  const before = bytesIn(person.project);
  person.project.saves('d.md', 'New.\n').saves('MEMORY.md', `${INDEX}- [D](d.md) — fourth\r\n`);
  await person.reverts('d.md');
  expect([bytesIn(person.project), await person.changes()]).toEqual([before, []]);
});

test('a revert keeps what the person wrote since, and an undo makes the change unreviewed again', async () => {
  const it = shop();
  const person = await reviewerOf(it);
  it.saves('c.md', 'One.\n\nPlanted.\n\nThree.\n');
  await person.look();
  await person.saves('c.md', 'One.\n\nPlanted.\n\nThree.\n\nMine.\n');
  await person.reverts('c.md');
  expect([it.read('c.md'), await person.changes()]).toEqual(['One.\n\nTwo.\n\nThree.\n\nMine.\n', []]);
  await person.undoes();
  expect(await person.changes()).toEqual(['modified c.md none']);
});

describe('a file that was made unreadable is reverted, and the undo loses nothing', () => {
  test.each([
    ['a NUL byte', 'Planted.\n\0'],
    ['too many lines', 'Planted.\n'.repeat(20_001)],
    ['too many bytes', 'P'.repeat(4 * 2 ** 20 + 1)],
  ])('%s', async (_, text) => {
    const person = await reviewerOf(shop());
    const it = person.project.saves('MEMORY.md', text);
    expect(await person.changes()).toEqual(['modified MEMORY.md none']);
    await person.reverts('MEMORY.md');
    expect([it.read('MEMORY.md'), await person.changes()]).toEqual([INDEX, []]);
    await person.undoes();
    expect([it.read('MEMORY.md') === text, await person.changes()]).toEqual([
      true,
      ['modified MEMORY.md none'],
    ]);
  });

  test.each([
    ['MEMORY.md', 'modified'],
    ['new.md', 'added'],
  ])('a link in place of %s', async (file, kind) => {
    const person = await reviewerOf(shop());
    const it = person.project;
    const [before, path, outside] = [bytesIn(it), join(it.store, file), join(it.root, 'outside.md')];
    it.saves(file, 'Planted.\n');
    await person.look();
    writeFileSync(outside, 'Outside.\n');
    rmSync(path);
    symlinkSync(outside, path);
    await person.reverts(file);
    expect([bytesIn(it), await person.changes()]).toEqual([before, []]);
    await person.undoes();
    expect([readlinkSync(path), await person.changes()]).toEqual([outside, [`${kind} ${file} none`]]);
    expect(readFileSync(outside, 'utf8')).toBe('Outside.\n');
  });
});

test('deleting one new line does not accept the other', async () => {
  const it = shop();
  const person = await reviewerOf(it);
  it.saves('c.md', `${it.read('c.md')}\nFour.\n`);
  await person.look();
  it.saves('c.md', `${it.read('c.md')}\nFive.\n`);
  await person.deletes('c.md', 9);
  expect((await person.look()).changes).toMatchObject([{ added: [{ text: 'Four.' }] }]);
});

test('a file that changed since it was shown is not reverted', async () => {
  const it = shop();
  const person = await reviewerOf(it);
  it.saves('c.md', 'Shown.\n');
  const { changes } = await person.look();
  it.saves('c.md', 'Not shown.\n');
  expect(() => planRevert(changes, person.historyOf)).toThrow('c.md has changed since it was shown');
});

test('any earlier version is restored by the start of its hash', async () => {
  const it = shop();
  const person = await reviewerOf(it);
  for (const text of ['Second.\n', 'Third.\n']) await person.saves('c.md', text);
  const [, second] = logOf(person.historyOf(), 'c.md');
  await expect(person.restores('c.md')).rejects.toThrow('c.md is not deleted');
  await expect(person.restores('c.md', 'ffffffff')).rejects.toThrow('has no version ffffffff');
  await person.restores('c.md', second.hash.slice(0, 8));
  expect(it.read('c.md')).toBe('Second.\n');
  await expect(person.restores('c.md', second.hash)).rejects.toThrow('is already at that version');
});

describe('after the person’s own edit, the index line', () => {
  const indexAfter = async (it, edit) => {
    const person = await reviewerOf(it);
    const plan = planIndexUpdate(person.historyOf(), await edit(person));
    if (plan) await applyPlan(plan, it.stateDir);
    return plan && it.read('MEMORY.md');
  };
  const saving = (file, text) => async (person) => (await person.saves(file, text), file);

  test('takes their new description', async () => {
    expect(await indexAfter(shop(), saving('a.md', note('für alle', 'Alpha.')))).toBe(
      INDEX.replace('first', 'für alle'),
    );
  });

  test('takes their words in place of the rule that it repeats', async () => {
    const it = project()
      .saves('MEMORY.md', '- [Db](db.md): never run migrations\n')
      .saves('db.md', 'Never run migrations.\n');
    expect(await indexAfter(it, saving('db.md', 'Run migrations on staging only. Ask Ops.\n'))).toBe(
      '- [Db](db.md): Run migrations on staging only.\n',
    );
  });

  test('is added for a new entry, and goes with a deleted one', async () => {
    expect(await indexAfter(shop(), saving('my d.md', note('fourth', 'Delta.')))).toBe(
      `${INDEX}- [a](<my d.md>) — fourth\r\n`,
    );
    const deleting = async (person) => {
      remove(person.project, 'c.md');
      await person.look({ saved: [{ path: join(person.project.store, 'c.md'), text: null }] });
      return 'c.md';
    };
    expect(await indexAfter(shop(), deleting)).toBe(INDEX.replace('- [C](c.md) — third\r\n', ''));
  });

  test('is left alone where it still holds', async () => {
    expect(await indexAfter(shop(), saving('a.md', note('first', 'Alpha, and more.')))).toBeUndefined();
  });
});
