import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { applyPlan } from '../../src/edits/apply';
import { describeUndo } from '../../src/edits/outcome';
import { peekUndo, undo } from '../../src/edits/undo';
import { keptIds } from '../../src/history/kept';
import { planDeletion } from '../../src/proposals/deletion';
import { planKeep, planUnkeep } from '../../src/proposals/keeping';
import { ScratchStore } from './scratch-store';
import { worded } from '../support/worded';

const [A, B, C, NEW] = ['- [A](a.md)\n', '- [B](b.md)\n', '- [C](c.md)\n', '- [N](n.md)\n'];
const FILES = { 'MEMORY.md': A + B + C, 'a.md': 'Apples.\n', 'b.md': 'Beans.\n', 'c.md': 'Corn.\n' };

describe('undoing the delete of b.md keeps edits made to the index since', () => {
  test.each([
    ['a line at the end', A + B + C, A + C + NEW, A + B + C + NEW],
    ['a line at the top', A + B + C, NEW + A + C, NEW + A + B + C],
    ['a line in the same place', A + B, A + NEW, A + B + NEW],
    ['the line above reworded', A + B + C, `- [Ay](a.md)\n${C}`, `- [Ay](a.md)\n${B}${C}`],
    ['the line below reworded', A + B + C, `${A}- [Cee](c.md)\n`, `${A}${B}- [Cee](c.md)\n`],
    ['a neighbour removed', A + B + C, C, B + C],
    ['the line already put back', A + B + C, A + C + B, A + C + B],
    ['a last line with no ending', A + B.trim(), A + NEW, A + B + NEW],
    [
      'a line that had lost one link',
      `${A}- [B](b.md), [C](c.md)\n`,
      A + NEW + C,
      `${A}${NEW}- [B](b.md), [C](c.md)\n`,
    ],
  ])('%s', async (_, before, edited, restored) => {
    const store = new ScratchStore({ ...FILES, 'MEMORY.md': before });
    await store.delete(store.entry('b.md'));
    store.write({ 'MEMORY.md': edited });
    const undone = await undo(store.stateDir);
    expect(store.files()).toEqual({ ...FILES, 'MEMORY.md': restored });
    expect(describeUndo(undone)).toContain('Later edits to MEMORY.md were kept.');
  });
});

test('a file that someone removed since gets back only what Memblame took', async () => {
  const store = new ScratchStore(FILES);
  await store.delete(store.entry('b.md'));
  rmSync(join(store.path, 'MEMORY.md'));
  await undo(store.stateDir);
  expect(store.files()).toEqual({ ...FILES, 'MEMORY.md': B });
});

describe.each(['current', 'earlier'] as const)(
  'a conflict stops an undo, until the %s lines are chosen',
  (side) => {
    const note = (description: string): string => `---\nname: a\n${description}\n---\nApples.\n`;

    test('an index line that lost a link, and was edited', async () => {
      const lines = { earlier: '- [B](b.md), [C](c.md)', current: '- [C](c.md) — new' };
      const store = new ScratchStore({ ...FILES, 'MEMORY.md': `${lines.earlier}\n` });
      await store.delete(store.entry('b.md'));
      store.write({ 'MEMORY.md': `${lines.current}\n` });
      const files = store.files();
      await expect(undo(store.stateDir)).rejects.toThrow('the same lines of MEMORY.md were edited again');
      expect(store.files()).toEqual(files);
      await undo(store.stateDir, { side });
      expect(store.files()).toEqual({ ...FILES, 'MEMORY.md': `${lines[side]}\n` });
    });

    test('a description that was written since', async () => {
      const lines = { earlier: 'description: old words', current: 'description: new words' };
      const store = new ScratchStore({ 'a.md': note(lines.earlier) });
      await store.delete(store.statement('a.md', 3));
      store.write({ 'a.md': note(lines.current) });
      expect((await peekUndo(store.stateDir))?.conflicts).toMatchObject([
        { file: 'a.md', earlier: [lines.earlier], current: [lines.current] },
      ]);
      await undo(store.stateDir, { side });
      expect(store.files()).toEqual({ 'a.md': note(lines[side]) });
    });
  },
);

test('a file made anew under the same name is never overwritten, and undo waits for it to move', async () => {
  const store = new ScratchStore(FILES);
  await store.delete(store.entry('b.md'));
  store.write({ 'b.md': 'Barley.\n' });
  await expect(undo(store.stateDir)).rejects.toThrow('b.md has been created again');
  expect(store.files()).toEqual({ ...FILES, 'MEMORY.md': A + C, 'b.md': 'Barley.\n' });
  rmSync(join(store.path, 'b.md'));
  await undo(store.stateDir);
  expect(store.files()).toEqual(FILES);
});

test('changes are undone newest first, or by id, and each only once', async () => {
  const store = new ScratchStore(FILES);
  const { id } = await store.delete(store.entry('a.md'));
  await store.delete(store.entry('b.md'));
  await store.delete(store.entry('c.md'));
  expect(worded((await undo(store.stateDir, { id })).label)).toBe('Delete a.md');
  await expect(undo(store.stateDir, { id })).rejects.toThrow('already undone');
  expect(worded((await undo(store.stateDir)).label)).toBe('Delete c.md');
  expect(worded((await undo(store.stateDir)).label)).toBe('Delete b.md');
  const index = store.files()['MEMORY.md'] ?? '';
  expect(index.split(/(?<=\n)/).sort()).toEqual([A, B, C]);
  await expect(undo(store.stateDir)).rejects.toThrow('nothing to undo');
});

test("a later change in another workspace's store is passed over", async () => {
  const [here, there] = [new ScratchStore(FILES), new ScratchStore(FILES)];
  await here.delete(here.entry('a.md'));
  await here.delete(there.entry('b.md'));
  await undo(here.stateDir, { stores: [here.path] });
  expect(here.files()).toEqual(FILES);
  expect(there.files()['b.md']).toBeUndefined();
});

test('targets in two stores are one undo', async () => {
  const [here, there] = [new ScratchStore(FILES), new ScratchStore(FILES)];
  await here.delete(here.entry('a.md'), there.entry('b.md'));
  await expect(undo(here.stateDir, { stores: [here.path] })).rejects.toThrow('not part of this workspace');
  await undo(here.stateDir, { stores: [here.path, there.path] });
  expect([here.files(), there.files()]).toEqual([FILES, FILES]);
});

test('a peek tells what undo would write, and writes nothing', async () => {
  const store = new ScratchStore(FILES);
  expect(await peekUndo(store.stateDir)).toBeUndefined();
  await store.delete(store.entry('b.md'));
  expect((await peekUndo(store.stateDir))?.files).toMatchObject([
    { path: join(store.path, 'MEMORY.md'), text: A + B + C },
    { path: join(store.path, 'b.md'), text: 'Beans.\n' },
  ]);
  expect(store.files()['b.md']).toBeUndefined();
});

test('undoing Keep leaves earlier choices alone', async () => {
  const { stateDir } = new ScratchStore();
  await applyPlan(planKeep(['one'], 'Keep'), stateDir);
  await applyPlan(planKeep(['one', 'two', 'three'], 'Keep'), stateDir);
  await applyPlan(planUnkeep(['two', 'four'], 'Stop keeping'), stateDir);
  expect(await keptIds(stateDir)).toEqual(['one', 'three']);
  await undo(stateDir);
  expect(await keptIds(stateDir)).toEqual(['one', 'three', 'two']);
  await undo(stateDir);
  expect(await keptIds(stateDir)).toEqual(['one']);
});

describe('an undo record that was tampered with writes nothing outside the store', () => {
  test.each([
    [
      'its file',
      (record: string) => record.replace('"file": "b.md"', '"file": "../b.md"'),
      'not a memory file',
    ],
    ['its store', (record: string) => record.replace(/[/\\]+memory"/g, '"'), 'not part of this workspace'],
    ['its shape', () => '{"files": 7}', 'is damaged'],
  ])('%s', async (_, tamper, refusal) => {
    const store = new ScratchStore(FILES);
    const { id } = await store.delete(store.entry('b.md'));
    const path = join(store.stateDir, 'undo', `${id}.json`);
    writeFileSync(path, tamper(readFileSync(path, 'utf8')));
    await expect(undo(store.stateDir, { id, stores: [store.path] })).rejects.toThrow(refusal);
    expect(existsSync(join(store.root, 'b.md'))).toBe(false);
  });
});

test.each([
  ['is undone with it', ''],
  ['is undone with it if a file was edited in between', NEW],
])('a change that continues another %s', async (_, added) => {
  const store = new ScratchStore(FILES);
  const { id } = await store.delete(store.entry('a.md'));
  store.write({ 'MEMORY.md': B + C + added });
  await applyPlan({ ...planDeletion([store.entry('b.md')]), continues: id }, store.stateDir);
  await undo(store.stateDir);
  expect(store.files()).toEqual({ ...FILES, 'MEMORY.md': A + B + C + added });
  expect(await peekUndo(store.stateDir)).toBeUndefined();
});
