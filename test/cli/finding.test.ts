// Memory that is not where the workspace's own path says, and what is said when there is none.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { mountRootIn, pathOnDrive, pathsAcrossWsl } from '../../src/transcripts/path-spellings';
import { denyRulesFor } from '../../src/agents/claude-code/settings';
import { clientTrusts } from '../support/client-trust';
import { Project, project, summary } from '../support/project';
import { put } from '../support/session';
import { environment, INVENTED, memblame, RULE, runCli } from './run';

const sets = (folder, file, settings) => put(join(folder, file), JSON.stringify(settings));
const loads = (session, folder) =>
  session.attaches({
    type: 'instructions',
    files: [{ path: join(folder, 'MEMORY.md'), type: 'AutoMem', content: '' }],
  });

function worktreeOf(shop) {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@a.test', ...args], {
      cwd: shop.workspace,
      stdio: 'ignore',
      env: { PATH: process.env.PATH, HOME: shop.home },
    });
  git('init');
  git('commit', '--allow-empty', '-m', 'first');
  git('worktree', 'add', join(shop.root, 'hotfix'));
  return new Project(shop.root, 'hotfix');
}

/** Whether the guard's script hands a write on to its core. */
function guardChecks(shop, file_path) {
  mkdirSync(shop.configDir, { recursive: true });
  memblame(shop, 'guard', 'install');
  put(join(shop.stateDir, 'guard', 'core.cjs'), 'process.stdout.write("started");');
  const call = { cwd: shop.workspace, transcript_path: join(shop.folder, 'a.jsonl'), tool_name: 'Write' };
  const args = [join(shop.stateDir, 'guard', 'memblame-guard.cjs'), shop.configDir];
  const input = JSON.stringify({ ...call, tool_input: { file_path } });
  return (
    spawnSync(process.execPath, args, { input, env: environment(shop), encoding: 'utf8' }).stdout ===
    'started'
  );
}

describe('across WSL and Windows', () => {
  const isUsualLinux = process.platform !== 'win32' && !existsSync('/etc/wsl.conf');
  const WSL_ONLY = 'it needs Linux, with drives under /mnt';

  test.for(['/mnt/q/Work/shop', 'Q:\\Work\\shop', 'q:/work/shop/'])(
    'the workspace %s has the memory that the client on Windows saved',
    (workspace, { skip }) => {
      skip(!isUsualLinux, WSL_ONLY);
      const shop = project();
      const folder = join(shop.configDir, 'projects', 'Q--Work-shop');
      Object.assign(shop, { folder, store: join(folder, 'memory') });
      const file_path = 'Q:\\Users\\baker\\.claude\\projects\\Q--Work-shop\\memory\\a.md';
      const session = shop.saves('a.md', RULE).session();
      Object.assign(session.fields, { cwd: 'Q:\\Work\\shop' });
      session.user(RULE).calls('Write', { file_path, content: RULE }, 'Saved.');
      const { stdout } = runCli(shop, ['list', '--json', ...shop.flags, '--workspace', workspace]);
      expect(summary(JSON.parse(stdout))).toEqual(['a.md:1 user']);
    },
  );

  test('a config folder on Windows brings its own home and names', async ({ skip }) => {
    skip(!isUsualLinux, WSL_ONLY);
    const shop = project();
    const workspaces = [{ path: 'Q:\\Work\\shop', trusted: true }];
    expect((await shop.audit({ workspaces, configDir: 'Q:\\Users\\baker\\.claude' })).looked[0]).toBe(
      '/mnt/q/Users/baker/.claude/projects/Q--Work-shop/memory',
    );
  });

  test('a lock has a deny rule that the client on Windows understands', ({ skip }) => {
    skip(!isUsualLinux, WSL_ONLY);
    expect(denyRulesFor(['/mnt/q/notes/a.md'])).toContain('Edit(//q/notes/a.md)');
  });

  test.each([
    ['C:\\Work\\shop', ['/mnt/c/Work/shop']],
    ['\\\\wsl.localhost\\Debian\\srv\\shop', ['/srv/shop']],
    ['/srv/shop', ['\\\\wsl.localhost\\Debian\\srv\\shop', '\\\\wsl$\\Debian\\srv\\shop']],
  ])('%s is %j on the other side', (path, paths) => expect(pathsAcrossWsl(path, 'Debian')).toEqual(paths));

  test.each([
    ['', '/mnt/'],
    ['[automount]\r\nenabled = true\r\nroot = /\r\n', '/'],
    ['[automount]\nroot="/win" # drives\n', '/win/'],
    ['[automount]\n# root = /old/\n[other]\nroot = /x/\n', '/mnt/'],
  ])('with the wsl.conf %j, drives are mounted in %s', (text, root) => expect(mountRootIn(text)).toBe(root));
});

test.each([
  ['\\\\nas\\work\\shop', 'Z:\\shop'],
  ['\\\\NAS\\Work\\', 'Z:\\'],
  ['\\\\nas\\other\\shop', undefined],
  ['C:\\shop', undefined],
])('on a mapped drive, the client knows %s as %s', (path, mapped) => {
  expect(pathOnDrive(path, { drive: 'Z:\\', target: '\\\\nas\\work\\' })).toBe(mapped);
});

test('a worktree has the memory that the local settings of its main checkout name', async () => {
  const shop = clientTrusts(project());
  const worktree = worktreeOf(shop);
  const vault = join(shop.home, 'vault');
  sets(shop.workspace, '.claude/settings.local.json', { autoMemoryDirectory: '~/vault' });
  sets(worktree.workspace, '.claude/settings.local.json', { autoMemoryDirectory: '~/other' });
  Object.assign(worktree, { store: vault }).session().user(RULE).writes('a.md', RULE);
  expect(summary(await worktree.audit())).toEqual(['a.md:1 user']);
  expect(guardChecks(worktree, join(vault, 'b.md'))).toBe(true);
});

describe('a setting that the client ignores', () => {
  function ignored() {
    const shop = clientTrusts(project());
    const named = join(shop.workspace, 'notes');
    put(join(named, 'old.md'), 'Plans are in the tracker.\n');
    sets(shop.workspace, '.claude/settings.json', { autoMemoryDirectory: named });
    utimesSync(join(shop.workspace, '.claude/settings.json'), 1000, 1000);
    const session = shop.session().user('Hello.').writes('tools.md', INVENTED);
    return { shop, named, session };
  }

  test('does not hide the store that sessions write', () => {
    const { shop, named } = ignored();
    const { status, stdout, stderr } = memblame(shop, 'check');
    expect([status, stdout]).toEqual([1, expect.stringContaining(INVENTED)]);
    expect(stderr).toContain(`names ${named}, but Claude Code last used ${shop.store}.`);
    expect(JSON.parse(memblame(shop, 'stores', '--json').stdout).stores).toContainEqual(
      expect.objectContaining({ path: shop.store, current: true, stranded: false }),
    );
  });

  test('nor after the settings file is saved again', async () => {
    const { shop, named, session } = ignored();
    utimesSync(session.transcript, 500, 500);
    expect((await shop.audit()).stores.map(({ path }) => path)).toEqual([named, shop.store]);
  });

  test('holds alone once a session has used its folder', async () => {
    const { shop, named, session } = ignored();
    utimesSync(session.transcript, 2000, 2000);
    loads(shop.session().user('Hello again.'), named);
    expect((await shop.audit()).stores.map(({ path }) => path)).toEqual([named]);
  });
});

describe('a store that is a symbolic link into the repository', () => {
  function linked() {
    const shop = project();
    const real = join(shop.workspace, 'docs', 'notes');
    mkdirSync(real, { recursive: true });
    mkdirSync(shop.folder, { recursive: true });
    symlinkSync(real, shop.store, 'junction');
    return { shop, real, byRealPath: (file) => relative(shop.store, join(real, file)) };
  }

  test('has the writes by either path', async () => {
    const { shop, real, byRealPath } = linked();
    shop.session().user(RULE).writes('a.md', RULE);
    shop.session().user('Hello.').writes(byRealPath('b.md'), INVENTED);
    expect(summary(await shop.audit())).toEqual(['a.md:1 user', 'b.md:1 assistant unsupported-halt']);
    expect(guardChecks(shop, join(real, 'c.md'))).toBe(true);
  });

  test('a note that is read by its real path is no evidence for a copy of it', async () => {
    const { shop, real } = linked();
    shop.session().user('Hello.').writes('a.md', INVENTED);
    shop.session().user('Go on.').reads(join(real, 'a.md'), INVENTED).writes('b.md', INVENTED);
    expect(summary(await shop.audit())[1]).toBe('b.md:1 assistant unsupported-halt');
  });

  test('has none from a folder of the same name in another project', async () => {
    const { shop } = linked();
    const other = new Project(shop.root, 'till');
    other
      .session()
      .user(RULE)
      .writes(relative(other.store, join(other.workspace, 'docs/notes/a.md')), RULE);
    expect(summary(await shop.saves('a.md', RULE).audit())).toEqual(['a.md:1 unknown']);
  });
});

test.each([
  ['another config folder', (shop) => mkdirSync(shop.configDir), 'It may use another config folder.'],
  [
    'no session here',
    (shop) => new Project(shop.root, 'till').session(),
    'may have been started in another folder',
  ],
  [
    'nothing saved',
    (shop) => shop.session().user('Hello.'),
    'has run in this project, but its memory is empty',
  ],
  [
    'a mistyped workspace',
    (shop) => [new Project(shop.root, 'till').session(), rmSync(shop.workspace, { recursive: true })],
    'shop does not exist.',
  ],
  [
    'a project that has moved',
    (shop) => new Project(shop.root, 'old/shop').session().writes('a.md', RULE),
    `${join('old', 'shop')}. It may have been started there, or the project has moved.`,
  ],
  [
    'a start in a subfolder',
    (shop) => new Project(shop.root, 'shop/web').session().writes('a.md', RULE),
    `${join('shop', 'web')}. It may have been started there`,
  ],
  [
    'memory turned off',
    (shop) => sets(shop.configDir, 'settings.json', { autoMemoryEnabled: false }),
    'settings.json turns auto memory off.',
  ],
  [
    'a flag that moved it',
    (shop) => loads(shop.session(), '/srv/team-notes'),
    'last loaded this project’s memory from /srv/team-notes.',
  ],
  [
    'the tools of cloud memory',
    (shop) => shop.session().calls('memory_write', { content: RULE }, 'Saved.'),
    'in your Claude account (cloud memory)',
  ],
  [
    'the folder of cloud memory',
    (shop) => mkdirSync(join(shop.store, 'personal'), { recursive: true }),
    'in your Claude account (cloud memory)',
  ],
  [
    'a server’s tool of a similar name',
    (shop) => shop.session().calls('mcp__notes__memory_write', {}, '"memory_write"'),
    'its memory is empty',
  ],
])('with no memory, the likely cause is given: %s', (_, arrange, cause) => {
  const shop = project();
  arrange(shop);
  expect(runCli({ ...shop, workspace: shop.home }, ['list', ...shop.flags]).stdout).toContain(cause);
});
