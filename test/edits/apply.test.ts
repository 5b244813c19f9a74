import {
  appendFileSync,
  chmodSync,
  existsSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { applyPlan } from '../../src/edits/apply';
import { undo } from '../../src/edits/undo';
import { Refusal } from '../../src/history/refusal';
import { recordIds } from '../../src/history/undo-records';
import * as wholeFile from '../../src/history/whole-file';
import { planDeletion } from '../../src/proposals/deletion';
import { ScratchStore } from './scratch-store';

/** Lets a test act between the moment a new file is ready and the moment it replaces the old one. */
const writes = { before: undefined as ((path: string) => void) | undefined };
beforeEach(() => {
  const { writeAtomically } = wholeFile;
  const spy = vi.spyOn(wholeFile, 'writeAtomically').mockImplementation((path, data, mode, lastCheck) =>
    writeAtomically(path, data, mode, () => {
      writes.before?.(path);
      lastCheck?.();
    }),
  );
  writes.before = undefined;
  return () => spy.mockRestore();
});

const FILES = { 'MEMORY.md': '- [A](a.md)\n- [B](b.md)\n', 'a.md': 'Apples.\n', 'b.md': '- beans\n- rice\n' };
const onPosix = describe.skipIf(process.platform === 'win32');

function failOn(pattern: RegExp): void {
  writes.before = (path) => {
    if (pattern.test(path)) throw new Error('no space left on device');
  };
}

test('a plan changes nothing until it is applied, and tells what each file will hold', () => {
  const store = new ScratchStore(FILES);
  expect(planDeletion([store.entry('a.md')]).files).toMatchObject([
    { path: join(store.path, 'MEMORY.md'), text: '- [B](b.md)\n' },
    { path: join(store.path, 'a.md'), text: null },
  ]);
  expect(store.files()).toEqual(FILES);
});

test('a line that the agent adds after the plan was made survives', async () => {
  const store = new ScratchStore(FILES);
  const plan = planDeletion([store.entry('a.md')]);
  store.write({ 'a.md': 'Apples.\nPears.\n' });
  await expect(applyPlan(plan, store.stateDir)).rejects.toThrow('a.md changed a moment ago');
  expect(store.files()).toEqual({ ...FILES, 'a.md': 'Apples.\nPears.\n' });
});

test('a line that the agent adds while the index is being written survives', async () => {
  const store = new ScratchStore(FILES);
  writes.before = (path) => path.endsWith('MEMORY.md') && appendFileSync(path, '- new\n');
  await expect(store.delete(store.entry('a.md'))).rejects.toThrow(Refusal);
  expect(store.files()).toEqual({ ...FILES, 'MEMORY.md': `${FILES['MEMORY.md']}- new\n` });
});

test('memory is not touched if the undo record cannot be saved', async () => {
  const store = new ScratchStore(FILES);
  failOn(/undo.*json$/);
  await expect(store.delete(store.entry('a.md'))).rejects.toThrow('no space left');
  expect(store.files()).toEqual(FILES);
});

test('a failure half way puts everything back', async () => {
  const [first, second] = [new ScratchStore(FILES), new ScratchStore(FILES)];
  failOn(/b\.md$/);
  await expect(first.delete(first.entry('a.md'), second.statement('b.md', 1))).rejects.toThrow(
    'Nothing was changed: no space left on device',
  );
  expect([first.files(), second.files()]).toEqual([FILES, FILES]);
  expect(recordIds(first.stateDir)).toEqual([]);
});

test('if putting back fails too, undo mends it later', async () => {
  const [first, second] = [new ScratchStore(FILES), new ScratchStore(FILES)];
  failOn(/[ab]\.md$/);
  await expect(first.delete(first.entry('a.md'), second.statement('b.md', 1))).rejects.toThrow(
    'could not put back a.md',
  );
  writes.before = undefined;
  await undo(first.stateDir);
  expect([first.files(), second.files()]).toEqual([FILES, FILES]);
});

test('two deletes at once never lose a line of the index', async () => {
  const store = new ScratchStore(FILES);
  const plans = [planDeletion([store.entry('a.md')]), planDeletion([store.entry('b.md')])];
  const results = await Promise.allSettled(plans.map((plan) => applyPlan(plan, store.stateDir)));
  expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  await undo(store.stateDir);
  expect(store.files()).toEqual(FILES);
});

test.each(['../a.md', 'sub/../../a.md', '/a.md'])('the target %s is refused', (file) => {
  const store = new ScratchStore(FILES);
  expect(() => planDeletion([{ ...store.entry('a.md'), file }])).toThrow('is not a memory file inside');
});

onPosix('file modes and symbolic links', () => {
  test('modes survive a delete and its undo', async () => {
    const store = new ScratchStore(FILES);
    const modeOf = (file: string): number => statSync(join(store.path, file)).mode & 0o777;
    chmodSync(join(store.path, 'MEMORY.md'), 0o664);
    chmodSync(join(store.path, 'a.md'), 0o400);
    await store.delete(store.entry('a.md'));
    expect(modeOf('MEMORY.md')).toBe(0o664);
    await undo(store.stateDir);
    expect([modeOf('MEMORY.md'), modeOf('a.md')]).toEqual([0o664, 0o400]);
  });

  test.each(['sub', 'sub/c.md'])(
    '%s, swapped for a link after planning, is not followed',
    async (swapped) => {
      const store = new ScratchStore({ 'sub/c.md': '- corn\n- oats\n' });
      const plan = planDeletion([store.statement('sub/c.md', 1)]);
      renameSync(join(store.path, swapped), join(store.root, 'outside'));
      symlinkSync(join(store.root, 'outside'), join(store.path, swapped));
      await expect(applyPlan(plan, store.stateDir)).rejects.toThrow('symbolic link');
      expect(readFileSync(join(store.path, 'sub/c.md'), 'utf8')).toBe('- corn\n- oats\n');
    },
  );

  test('an entry is not deleted from under an index that cannot be edited', () => {
    const store = new ScratchStore(FILES);
    renameSync(join(store.path, 'MEMORY.md'), join(store.root, 'outside'));
    symlinkSync(join(store.root, 'outside'), join(store.path, 'MEMORY.md'));
    expect(() => planDeletion([store.entry('a.md')])).toThrow(/MEMORY\.md.*symbolic link/);
  });

  test('the store itself may be a link', async () => {
    const store = new ScratchStore(FILES);
    renameSync(store.path, join(store.root, 'synced'));
    symlinkSync(join(store.root, 'synced'), store.path);
    await store.delete(store.entry('a.md'));
    expect(existsSync(join(store.root, 'synced', 'a.md'))).toBe(false);
  });
});
