import { execFileSync, spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { listFiles, PackageManager } from '@vscode/vsce';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/editors.mjs';
import { environment, twoMemories } from '../cli/run';

const npm = (cwd, ...args) =>
  execFileSync(process.execPath, [process.env.npm_execpath, ...args], { cwd, encoding: 'utf8' });

const SOURCES = {
  'a tarball': (folder) => join(folder, npm(ROOT, 'pack', '--silent', '--pack-destination', folder).trim()),
  'the last commit': () => `git+${pathToFileURL(ROOT)}`,
};

test.each(Object.keys(SOURCES))('the command line works when installed from %s', (source) => {
  const shop = twoMemories();
  // Without `--install-links`, npm links a global install to a clone that it then removes.
  npm(shop.root, 'install', '--global', '--install-links', '--prefix', shop.root, SOURCES[source](shop.root));
  const memblame = (...args) =>
    spawnSync(join(shop.root, 'bin/memblame'), args, {
      cwd: shop.workspace,
      env: { ...environment(shop), PATH: process.env.PATH },
      encoding: 'utf8',
    });
  expect(memblame('check')).toMatchObject({ status: 1, stdout: expect.stringContaining('unsupported-halt') });
  expect(memblame('delete', 'tools.md').status).toBe(0);
  expect(memblame('check').status).toBe(0);
  // It copies and runs bundles of its own.
  expect(memblame('guard', 'install')).toMatchObject({ status: 0, stderr: '' });
});

test('the .vsix holds only what runs, and stays under 2 MB', async () => {
  const files = await listFiles({ cwd: ROOT, packageManager: PackageManager.None });
  const runs =
    /^(?:dist\/(?!cli)|media\/|l10n\/|docs\/rules\.md|package\.(?:nls\.)?[\w.]*json|README|CHANGELOG|LICENSE)/;
  expect(files.filter((file) => !runs.test(file))).toEqual([]);
  expect(files).toEqual(expect.arrayContaining(['dist/extension.js', 'dist/core.js']));
  expect(statSync(process.env.MEMBLAME_VSIX).size).toBeLessThan(2_000_000);
});
