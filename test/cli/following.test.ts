import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, session } from '../support/project';
import { put } from '../support/session';
import { memblame } from './run';

const MYTH = 'The flour supplier rejects orders placed by script.';

function myth() {
  const shop = session().says(MYTH).writes('a.md', `${MYTH}\n`).project;
  shop.session().recalls('a.md').says(MYTH).writes('b.md', 'Never email the flour supplier by script.\n');
  return shop;
}

test('trace answers in its first line, and exactly with --json', () => {
  const shop = myth();
  const { status, stdout } = memblame(shop, 'trace', 'REJECTS', 'orders');
  expect([status, stdout.split('\n')[0]]).toEqual([
    0,
    expect.stringMatching(/^The model had these words first, at \w{8}:1\./),
  ]);
  const { origin, hits } = JSON.parse(memblame(shop, 'trace', 'rejects orders', '--json').stdout);
  expect([origin, hits.map(({ line, echo }) => [line, echo])]).toEqual([
    'assistant',
    [
      [1, false],
      [2, false],
      [2, true],
      [3, false],
    ],
  ]);
});

test('trace prints a hit as text, never as an escape', () => {
  const { stdout } = memblame(session().user('ring the \u001b]0;bell\u0007').project, 'trace', 'ring the');
  expect(stdout).toContain('ring the <U+001B>]0;bell<U+0007>');
});

test('trace of nothing is an error, and of absent words is not', () => {
  expect(memblame(myth(), 'trace', '')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no text'),
  });
  expect(JSON.parse(memblame(myth(), 'trace', 'walnut', '--json').stdout)).toMatchObject({
    origin: 'unknown',
    hits: [],
  });
});

test('lineage shows the origin, the loop and what grew', () => {
  const { stdout } = memblame(myth(), 'lineage', 'a.md');
  expect(stdout).toMatch(
    /Said by the model[^]*Saved here[^]*saved again: a loop[^]*Grew from it:\n {2}b\.md:1/,
  );
});

test('lineage says once why the statements of an old entry have no history', () => {
  const shop = myth().saves('old.md', '- There are four tills.\n- Each has a scanner.\n');
  const { stdout } = memblame(shop, 'lineage', 'old.md');
  expect(stdout.match(/No transcript on disk wrote this/g)).toHaveLength(1);
  expect(stdout).toContain('  old.md:1  There are four tills.\n  old.md:2  Each has a scanner.');
});

test('delete offers what grew from an entry, and takes both as one undoable step', () => {
  const shop = myth();
  const present = () => ['a.md', 'b.md'].filter((file) => existsSync(join(shop.store, file)));
  expect(memblame(shop, 'delete', 'a.md').stdout).toContain('1 statement grew from it');
  expect(present()).toEqual(['b.md']);
  memblame(shop, 'undo');
  memblame(shop, 'delete', 'a.md', '--descendants');
  expect(present()).toEqual([]);
  memblame(shop, 'undo');
  expect(present()).toEqual(['a.md', 'b.md']);
});

test('delete names what stays by the line that it has afterwards', () => {
  const shop = session().says(MYTH).writes('a.md', `- ${MYTH}\n`).project;
  const both = `- ${MYTH}\n- Never email the flour supplier by script.\n`;
  shop.session().recalls('a.md').says(MYTH).writes('a.md', both);
  expect(memblame(shop, 'delete', 'a.md:1').stdout).toMatch(/grew from it:\n +a\.md:1 +Never email/);
});

test('what grew from it and is locked is left out, and named', () => {
  const shop = myth();
  memblame(shop, 'lock', 'b.md');
  expect(memblame(shop, 'delete', 'a.md', '--descendants').stdout).toContain(
    'Locked, so not deleted: b.md:1.',
  );
  expect(['a.md', 'b.md'].filter((file) => existsSync(join(shop.store, file)))).toEqual(['b.md']);
});

test('a copy in another store is named, and the delete is not called done', () => {
  const shop = project().saves('a.md', `${MYTH}\n`);
  put(join(shop.workspace, '.claude/agent-memory/buyer/b.md'), `${MYTH}\n`);
  expect(memblame(shop, 'delete', 'a.md').stdout).toMatch(
    /^Removed a\.md[^]*still says the same at buyer\/b\.md:1/,
  );
});

test('lineage takes a section by the name that list gives it', () => {
  const shop = myth().saves('MEMORY.md', '## Tills\n\n- There are four.\n\n## Doors\n\n- There are two.\n');
  expect(memblame(shop, 'list').stdout).toContain('MEMORY.md:5');
  const { statements } = JSON.parse(memblame(shop, 'lineage', 'MEMORY.md:5', '--json').stdout);
  expect(statements.map(({ text }) => text)).toEqual(['There are two.']);
});
