import fs, { readdirSync, readFileSync, truncateSync, statSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadSqlite } from '../../src/transcripts/sqlite';
import { project } from '../support/project';

const COUNT = 'SELECT count(*) AS rows, min(body) = max(body) AS isWhole FROM notes';

/** A database that its owner keeps open, with 500 rows in the file and one more in the WAL. */
async function liveDatabase() {
  const folder = project().workspace;
  const path = join(folder, 'live.sqlite');
  const owner = new sqlite.Database(path);
  onTestFinished(() => owner.close());
  const add = (count) =>
    owner.exec(`WITH RECURSIVE ids(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id < ${count})
      INSERT INTO notes (body) SELECT printf('%.4000c', 'a') FROM ids`);
  owner.exec(`PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0;
    CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT)`);
  add(500);
  owner.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  add(1);
  return { folder, path, owner, add, query: await loadSqlite() };
}

function onEachRead(action) {
  const { readSync } = fs;
  const spy = vi.spyOn(fs, 'readSync').mockImplementation((...args) => {
    const length = readSync(...args);
    action(length);
    return length;
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
}

test('reads the WAL and each later commit, and changes no file', async () => {
  const { folder, path, add, query } = await liveDatabase();
  const files = () => [readdirSync(folder), ...['', '-wal'].map((end) => readFileSync(path + end, 'base64'))];
  expect(query(path, COUNT)).toEqual([{ rows: 501, isWhole: 1 }]);
  add(2);
  const before = files();
  expect(query(path, COUNT)).toEqual([{ rows: 503, isWhole: 1 }]);
  expect(() => query(path, 'DELETE FROM notes')).toThrow('readonly');
  expect(files()).toEqual(before);
});

test('leaves out a commit that is only half written', async () => {
  const { path, add, query } = await liveDatabase();
  add(5);
  truncateSync(`${path}-wal`, statSync(`${path}-wal`).size - 10_000);
  expect(query(path, COUNT)).toEqual([{ rows: 501, isWhole: 1 }]);
});

test('reads only the pages that a query needs', async () => {
  const { path, query } = await liveDatabase();
  let bytes = 0;
  onEachRead((length) => (bytes += length));
  expect(query(path, 'SELECT length(body) AS size FROM notes WHERE id = ?', '250')).toEqual([{ size: 4000 }]);
  expect(bytes).toBeGreaterThan(4000);
  expect(bytes).toBeLessThan(statSync(path).size / 20);
});

test('never mixes the rows from before and after a checkpoint', async () => {
  const { path, owner, query } = await liveDatabase();
  let reads = 0;
  onEachRead(() => {
    if (++reads === 200) owner.exec('UPDATE notes SET body = upper(body); PRAGMA wal_checkpoint(TRUNCATE)');
  });
  expect(query(path, COUNT)).toEqual([{ rows: 501, isWhole: 1 }]);
  expect(reads).toBeGreaterThan(200);
});
