import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { claudeCode } from '../../src/agents/claude-code';
import { locate } from '../../src/agents/claude-code/locate';
import { projectName, projectNamesOf } from '../../src/agents/claude-code/paths';
import { fileInStore } from '../../src/agents/store-paths';
import { recordedPath } from '../../src/transcripts/recorded-path';
import { clientTrusts } from '../support/client-trust';
import { project } from '../support/project';
import { put } from '../support/session';

function git(cwd, ...args) {
  const identity = ['-c', 'user.name=t', '-c', 'user.email=t@a.test', '-c', 'protocol.file.allow=always'];
  execFileSync('git', [...identity, ...args], {
    cwd,
    stdio: 'ignore',
    env: { PATH: process.env.PATH, HOME: cwd },
  });
}

function repository() {
  const shop = project();
  git(shop.workspace, 'init');
  git(shop.workspace, 'commit', '--allow-empty', '-m', 'first');
  return shop;
}

function storesOf({ home }, paths, { trusted = true, env = {}, configDir = undefined } = {}) {
  const workspaces = [paths].flat().map((path) => ({ path, trusted }));
  return locate({ workspaces, home, env, configDir }).stores.flatMap(({ path, globs }) =>
    globs ? [] : path,
  );
}

const storeFor = ({ configDir }, path) => join(configDir, 'projects', projectName(path), 'memory');

describe('folder names', () => {
  test.each([
    ['/srv/my.site_2', '-srv-my-site-2'],
    ['/srv/빵집', '-srv---'],
    ['/srv/🥖', '-srv---'],
    ['C:\\Work\\shop', 'C--Work-shop'],
  ])('%s is %s', (path, name) => expect(projectName(path)).toBe(name));

  test('a long name is cut and gets the hash of the whole path', () => {
    const path = `/${'long/'.repeat(50)}end`;
    const hash = [...path].reduce(
      (sum, letter) => BigInt.asIntN(32, sum * 31n + BigInt(letter.charCodeAt(0))),
      0n,
    );
    expect(projectName(path)).toBe(`${'-long'.repeat(40)}-${(hash < 0n ? -hash : hash).toString(36)}`);
  });

  test.each([
    ['either form of an accent', '/cafe\u0301', ['-caf-', '-cafe-', '-cafe'], ['-caf-', '-cafe-']],
    ['either case of a drive', 'c:\\shop', ['C--shop', 'c--Shop'], ['C--shop']],
    ['another hash', `/${'x'.repeat(250)}`, [`-${'x'.repeat(199)}-zzz`], [`-${'x'.repeat(199)}-zzz`]],
    [
      'not one of two other hashes',
      `/${'x'.repeat(250)}`,
      [`-${'x'.repeat(199)}-y`, `-${'x'.repeat(199)}-z`],
      [],
    ],
  ])('finds %s', (_, path, existing, found) => expect(projectNamesOf(path, existing)).toEqual(found));

  test.each([
    ['/old/home/.claude/projects/-shop/memory/a/b.md', 'a/b.md'],
    ['D:\\cfg\\projects\\-shop\\memory\\b.md', 'b.md'],
    ['~/.claude/projects/-shop/memory/b.md', 'b.md'],
    ['../.claude/projects/-shop/memory/b.md', 'b.md'],
    ['/h/.claude/projects/-other-shop/memory/b.md', undefined],
    ['/h/shop/memory/b.md', undefined],
  ])('the recorded path %s is the file %s', (path, file) => {
    const stores = [{ path: '/now/projects/-shop/memory', label: '', tail: 3 }];
    expect(fileInStore(recordedPath(path, '/h/shop', '/h'), stores)?.file).toBe(file);
  });
});

describe('stores', () => {
  test('a subfolder, a worktree and a symlink share the repository’s store', () => {
    const shop = repository();
    const [subfolder, worktree, link] = [
      join(shop.workspace, 'api'),
      join(shop.root, 'wt'),
      join(shop.root, 'link'),
    ];
    mkdirSync(subfolder);
    git(shop.workspace, 'worktree', 'add', worktree);
    symlinkSync(shop.workspace, link, 'junction');
    expect([subfolder, worktree, link].map((path) => storesOf(shop, path))).toEqual(
      Array(3).fill([shop.store]),
    );
  });

  test('a folder shares a store only with a repository that points back to it', () => {
    const shop = repository();
    const [worktree, common, pointer, own] = ['wt', 'a', 'b', 'c'].map((name) => join(shop.root, name));
    git(shop.workspace, 'worktree', 'add', worktree);
    shop.session();
    put(join(common, '.git/commondir'), '../../shop/.git\n');
    put(join(common, '.git/gitdir'), join(common, '.git'));
    put(join(pointer, '.git'), 'gitdir: ../shop/.git/worktrees/wt\n');
    put(join(own, '.git/worktrees/x/gitdir'), join(shop.workspace, '.git'));
    expect(storesOf(shop, worktree)).toEqual([shop.store]);
    for (const path of [common, pointer, own]) {
      const { stores, ownFolders } = locate({
        workspaces: [{ path, trusted: true }],
        home: shop.home,
        env: {},
      });
      expect(stores[0].path).toBe(storeFor(shop, path));
      expect(ownFolders).not.toContain(shop.folder);
    }
  });

  test('a submodule has its own, and a worktree of a bare repository has the repository’s', () => {
    const shop = repository();
    git(shop.root, 'clone', '--bare', shop.workspace, 'bare.git');
    git(join(shop.root, 'bare.git'), 'worktree', 'add', join(shop.root, 'wt'));
    git(shop.workspace, 'submodule', 'add', join(shop.root, 'bare.git'), 'lib');
    expect(storesOf(shop, [join(shop.workspace, 'lib'), join(shop.root, 'wt')])).toEqual([
      storeFor(shop, join(shop.workspace, 'lib')),
      storeFor(shop, join(shop.root, 'bare.git')),
    ]);
  });

  test('the setting wins over CLAUDE_CONFIG_DIR, which a fixed folder name needs', () => {
    const shop = project();
    const env = { CLAUDE_CONFIG_DIR: join(shop.root, 'env'), CLAUDE_CODE_PROJECT_DIR_NAME: 'fixed' };
    expect(storesOf(shop, shop.workspace, { env })).toEqual([join(shop.root, 'env/projects/fixed/memory')]);
    expect(storesOf(shop, shop.workspace, { env, configDir: '~/set' })).toEqual([
      join(shop.home, 'set/projects/fixed/memory'),
    ]);
    expect(storesOf(shop, shop.workspace, { env: { CLAUDE_CODE_PROJECT_DIR_NAME: 'fixed' } })).toEqual([
      shop.store,
    ]);
  });

  test('autoMemoryDirectory goes by scope, and an untrusted workspace has no say', () => {
    const shop = clientTrusts(project());
    const set = (file, value) =>
      put(file, `\uFEFF// mine\r\n{ "autoMemoryDirectory": ${JSON.stringify(value)}, }`);
    set(join(shop.configDir, 'settings.json'), '~/user');
    set(join(shop.workspace, '.claude/settings.json'), '~/project');
    expect(storesOf(shop, shop.workspace)).toEqual([join(shop.home, 'project')]);
    set(join(shop.workspace, '.claude/settings.local.json'), '~/local');
    expect(storesOf(shop, shop.workspace)).toEqual([join(shop.home, 'local')]);
    expect(storesOf(shop, shop.workspace, { trusted: false })).toEqual([join(shop.home, 'user')]);
    set(join(shop.workspace, '.claude/settings.local.json'), 'relative');
    expect(storesOf(shop, shop.workspace)).toEqual([shop.store]);
  });

  test('subagents’ stores are found in all three scopes, but not through a link in the workspace', () => {
    const shop = project();
    const folders = [
      join(shop.workspace, '.claude/agent-memory/critic'),
      join(shop.workspace, '.claude/agent-memory-local/critic'),
      join(shop.configDir, 'agent-memory/critic'),
    ];
    for (const folder of folders) mkdirSync(folder, { recursive: true });
    symlinkSync(shop.home, join(shop.workspace, '.claude/agent-memory/elsewhere'), 'junction');
    expect(storesOf(shop, shop.workspace)).toEqual([shop.store, ...folders]);
  });
});

test('the log says what moved a store, and what was ignored', () => {
  const shop = clientTrusts(repository());
  const settings = join(shop.workspace, '.claude', 'settings.json');
  const why = (trusted) =>
    claudeCode
      .locate({ workspaces: [{ path: shop.workspace, trusted }], home: shop.home, env: {} })
      .explain()
      .join('\n');
  put(settings, '{ "autoMemoryDirectory": "~/notes" }');
  expect(why(true)).toContain(`${settings} moves the project’s memory to ${join(shop.home, 'notes')}.`);
  expect(why(false)).toContain(`cannot move its memory.\nMemory: ${shop.store} does not exist.`);
  put(settings, '{ "autoMemoryDirectory": "notes" }');
  expect(why(true)).toContain(`${settings} is ignored`);
});
