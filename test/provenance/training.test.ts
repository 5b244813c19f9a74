import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { fit } from '../../scripts/train/fit.mjs';
import { project } from '../support/project';
import { put } from '../support/session';

const WEIGHTS = 'src/provenance/ranker-weights.json';
const train = (...args) => spawnSync(process.execPath, ['scripts/train.mjs', ...args], { encoding: 'utf8' });

function writeCase(folder, source) {
  const shop = project();
  const chat = shop.session().user('never freeze the meringues').writes('a.md', 'Do not freeze meringues.');
  const evidence = [{ transcript: relative(shop.configDir, chat.transcript), line: 1 }];
  cpSync(shop.configDir, join(folder, 'claude'), { recursive: true });
  const labels = [{ file: 'a.md', line: 1, source: [source], evidence }];
  put(join(folder, 'case.json'), JSON.stringify({ workspace: shop.workspace, expect: labels }));
}

test(
  'training scores each author apart, and writes nothing unasked',
  { tags: ['slow'], timeout: 180_000 },
  () => {
    const cases = join(project().root, 'cases');
    writeCase(join(cases, 'right-1'), 'user');
    writeCase(join(cases, 'wrong-1'), 'tool_result');
    const before = readFileSync(WEIGHTS, 'utf8');
    const { status, stdout } = train(cases, '--misses');
    expect(status).toBe(0);
    expect(stdout).toContain('wrong-1 a.md:1 right source: user');
    expect(stdout).toMatch(/all +│ '1\/2 \(50%\)'/);
    expect(readFileSync(WEIGHTS, 'utf8')).toBe(before);
  },
);

test('a folder with no cases is refused', { tags: ['slow'] }, () => {
  expect(train(project().root)).toMatchObject({ status: 2, stderr: expect.stringContaining('case.json') });
});

test('a labelled line teaches which passage is best, and not that statements have a source', () => {
  const candidates = [
    { features: { bias: 1, near: 1 }, hasSource: true, isEvidence: true },
    { features: { bias: 1, far: 1 }, hasSource: true, isEvidence: false },
  ];
  const weights = fit(Array(20).fill({ candidates, acceptsNone: true }));
  expect(weights.near).toBeGreaterThan(weights.far + 1);
  expect(weights.bias).toBeCloseTo(0, 1);
});
