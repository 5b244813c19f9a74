import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { applyPlan } from '../../src/edits/apply';
import { undo } from '../../src/edits/undo';
import { keptIds, MAX_KEPT } from '../../src/history/kept';
import { locksIn } from '../../src/history/locks';
import { SeenFolders } from '../../src/history/seen-folders';
import { readSettings, writeSettings } from '../../src/history/settings';
import { defaultStateDir, folderOfStore } from '../../src/history/state-folder';
import { statementId } from '../../src/history/statement-id';
import { MAX_RECORDS, MAX_TOTAL_BYTES, recordIds } from '../../src/history/undo-records';
import { planKeep } from '../../src/proposals/keeping';
import { DEFAULT_SETTINGS } from '../../src/rules/rule';
import { scratchFolder, ScratchStore } from '../edits/scratch-store';
import { project, summary } from '../support/project';
import { Reviewer } from '../support/reviewer';
import { put } from '../support/session';

afterEach(() => vi.unstubAllEnvs());

test('a folder of format 1 opens, and its changes can be undone', async () => {
  const store = new ScratchStore({ 'MEMORY.md': '- [Style](style.md)\r\n' });
  cpSync(join(import.meta.dirname, '../fixtures/state-v1'), store.stateDir, { recursive: true });
  for (const id of recordIds(store.stateDir)) {
    const path = join(store.stateDir, 'undo', `${id}.json`);
    writeFileSync(
      path,
      readFileSync(path, 'utf8').replaceAll('"/srv/shop/memory"', JSON.stringify(store.path)),
    );
  }
  expect(await keptIds(store.stateDir)).toEqual([
    statementId('/srv/shop/memory', 'style.md', 'Never use tabs.'),
  ]);
  expect(await readSettings(store.stateDir)).toEqual({
    haltingSupport: ['tool_result'],
    severity: { 'unsupported-halt': 'info' },
  });
  await undo(store.stateDir);
  await undo(store.stateDir);
  expect(await keptIds(store.stateDir)).toEqual([]);
  expect(store.files()).toEqual({
    'MEMORY.md': '- [Db](db.md)\r\n- [Style](style.md)\r\n',
    'db.md': 'Never touch the database.\n',
  });
});

test('a folder of format 1 gives back its history, evidence and locks', async () => {
  const it = project();
  const store = join(it.configDir, 'projects/-srv-sample-shop/memory');
  put(join(store, 'MEMORY.md'), '- [Oven](oven.md)\n');
  put(join(store, 'rye.md'), 'Never discount the rye.\n\nDo not trust the till output.\n');
  put(join(it.configDir, 'settings.json'), JSON.stringify({ autoMemoryDirectory: store }));
  cpSync(join(import.meta.dirname, '../fixtures/state-v1'), it.stateDir, { recursive: true });
  // The sample was made for a store at another path.
  renameSync(join(it.stateDir, 'stores/a22af473aaddd80d77ce7d00'), folderOfStore(it.stateDir, store));
  const person = new Reviewer(it);
  expect(summary(await person.report())).toEqual([
    'MEMORY.md:1 unknown',
    'rye.md:1 user',
    'rye.md:3 assistant unsupported-halt',
  ]);
  expect(await person.changes()).toEqual(['added rye.md agent', 'deleted oven.md none']);
  await person.reverts('oven.md');
  expect(readFileSync(join(store, 'oven.md'), 'utf8')).toBe('The oven needs an hour.\r\n');
  expect(await locksIn(it.stateDir)).toMatchObject([{ file: 'rye.md', rules: [{}] }]);
  expect(new SeenFolders(it.stateDir).refresh().all.map(({ path }) => path)).toContain('/srv/sample/shop');
});

test('MEMBLAME_STATE_DIR moves the folder', () => {
  const folder = scratchFolder();
  vi.stubEnv('MEMBLAME_STATE_DIR', folder);
  expect(defaultStateDir()).toBe(folder);
  vi.stubEnv('MEMBLAME_STATE_DIR', '');
  expect(defaultStateDir()).toContain('memblame');
  expect(defaultStateDir()).not.toBe(folder);
});

test('reading gives the defaults and creates nothing', async () => {
  const { stateDir } = new ScratchStore();
  expect([await keptIds(stateDir), await readSettings(stateDir)]).toEqual([[], DEFAULT_SETTINGS]);
  await expect(undo(stateDir)).rejects.toThrow('nothing to undo');
  expect(existsSync(stateDir)).toBe(false);
});

test('settings come back as they were mirrored', async () => {
  const stateDir = scratchFolder();
  const settings = { haltingSupport: [], severity: { 'hidden-text': 'off' } } as const;
  await writeSettings(stateDir, settings);
  expect(await readSettings(stateDir)).toEqual(settings);
});

test.skipIf(process.platform === 'win32')('the folder and its records are private', async () => {
  const { stateDir } = new ScratchStore();
  mkdirSync(stateDir, { mode: 0o755 });
  const { id } = await applyPlan(planKeep(['one'], 'Keep'), stateDir);
  const modes = ['.', 'undo', `undo/${id}.json`].map((name) => statSync(join(stateDir, name)).mode & 0o777);
  expect(modes).toEqual([0o700, 0o700, 0o600]);
});

test('a newer format is refused, for reading and for writing', async () => {
  const stateDir = scratchFolder();
  writeFileSync(join(stateDir, 'format.json'), '{"version": 99}');
  await expect(keptIds(stateDir)).rejects.toThrow('written by a newer Memblame');
  await expect(writeSettings(stateDir, DEFAULT_SETTINGS)).rejects.toThrow('written by a newer Memblame');
});

test('a damaged file is named, and not written over', async () => {
  const stateDir = scratchFolder();
  writeFileSync(join(stateDir, 'kept.json'), '["one", "tw');
  await expect(applyPlan(planKeep(['three'], 'Keep'), stateDir)).rejects.toThrow('kept.json is damaged');
  expect(readFileSync(join(stateDir, 'kept.json'), 'utf8')).toBe('["one", "tw');
});

test('changes made at the same time all count', async () => {
  const { stateDir } = new ScratchStore();
  const ids = ['a', 'b', 'c', 'd', 'e'];
  await Promise.all(ids.map((id) => applyPlan(planKeep([id], 'Keep'), stateDir)));
  expect((await keptIds(stateDir)).sort()).toEqual(ids);
});

test('the lock of a process that was killed is taken over', async () => {
  const stateDir = scratchFolder();
  mkdirSync(join(stateDir, 'memblame.lock'));
  utimesSync(join(stateDir, 'memblame.lock'), 0, 0);
  await applyPlan(planKeep(['one'], 'Keep'), stateDir);
  expect(await keptIds(stateDir)).toEqual(['one']);
});

test('only the newest changes are held on to', { timeout: 60_000 }, async () => {
  const stateDir = scratchFolder();
  const ids: string[] = [];
  for (let count = 0; count < MAX_RECORDS + 2; count++) {
    ids.unshift((await applyPlan(planKeep([String(count)], 'Keep'), stateDir)).id);
  }
  expect(recordIds(stateDir)).toEqual(ids.slice(0, MAX_RECORDS));
});

test('past the limit on their size, the oldest undo records go', async () => {
  const stateDir = scratchFolder();
  const ids = [];
  for (const name of ['one', 'two', 'three']) {
    const { id } = await applyPlan(planKeep([name], 'Keep'), stateDir);
    truncateSync(join(stateDir, 'undo', `${id}.json`), MAX_TOTAL_BYTES / 2);
    ids.unshift(id);
  }
  expect(recordIds(stateDir)).toEqual(ids.slice(0, 2));
});

test('past the limit on kept statements, the oldest choice is forgotten', async () => {
  const stateDir = scratchFolder();
  const ids = Array.from({ length: MAX_KEPT }, (_, at) => String(at));
  await applyPlan(planKeep(ids, 'Keep'), stateDir);
  await applyPlan(planKeep(['newest'], 'Keep'), stateDir);
  expect(await keptIds(stateDir)).toEqual([...ids.slice(1), 'newest']);
});
