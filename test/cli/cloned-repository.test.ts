// A repository that someone else made must not aim Memblame at the person's other files.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { clientTrusts } from '../support/client-trust';
import { Project, project } from '../support/project';
import { put } from '../support/session';
import { CLI, environment, INVENTED, memblame } from './run';

const DIARY = '- The spare key is under the fern.\n- The spare key is under the fern.\n';

function cloned(settings = 'settings.json') {
  const clone = project();
  const diary = join(clone.home, 'diary');
  mkdirSync(clone.configDir);
  put(join(diary, 'june.md'), DIARY);
  if (settings) put(join(clone.workspace, '.claude', settings), '{ "autoMemoryDirectory": "~/diary" }');
  return { clone, diary };
}

/** All that the commands print, and all that they leave in the state folder. */
function exposed(clone) {
  const commands = [
    ['list', '--json'],
    ['tidy', '--apply'],
  ];
  const printed = commands.map((args) => memblame(clone, ...args)).flatMap((run) => [run.stdout, run.stderr]);
  const kept = readdirSync(clone.stateDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));
  return [...printed, ...kept].join('\n');
}

const loads = (session, folder) =>
  session.attaches({
    type: 'instructions',
    files: [{ path: join(folder, 'MEMORY.md'), type: 'AutoMem', content: '' }],
  });

test.each(['settings.json', 'settings.local.json'])(
  'its %s does not lead to a private folder',
  async (settings) => {
    const { clone, diary } = cloned(settings);
    const everything = exposed(clone);
    expect(everything).not.toContain('fern');
    expect(everything).toContain(
      'That folder was not read, because Claude Code has not trusted this project',
    );
    expect((await clone.audit()).likelyCauses).toEqual([]);
    expect(readFileSync(join(diary, 'june.md'), 'utf8')).toBe(DIARY);
  },
);

test('the person’s own setting holds in its place', async () => {
  const { clone } = cloned();
  put(join(clone.configDir, 'settings.json'), '{ "autoMemoryDirectory": "~/notes" }');
  expect((await clone.audit()).looked[0]).toBe(join(clone.home, 'notes'));
});

test('the setting is followed once the client trusts the project, and every command says so', () => {
  const { clone } = cloned();
  clientTrusts(clone);
  const reason = 'The setting applies because Claude Code trusts this project.';
  expect(memblame(clone, 'list').stdout).toContain('fern');
  expect(memblame(clone, 'tidy').stderr.split(reason)).toHaveLength(2);
  expect(JSON.parse(memblame(clone, 'check', '--json').stdout).notices).toEqual([
    expect.stringContaining(reason),
  ]);
});

test('with another config folder, the record of trust lies inside it', async () => {
  const { clone, diary } = cloned();
  const configDir = join(clone.home, 'work-config');
  clientTrusts(clone);
  expect((await clone.audit({ configDir })).looked).not.toContain(diary);
  clientTrusts({ home: configDir }, clone.workspace);
  expect((await clone.audit({ configDir })).looked).toContain(diary);
});

test('the setting is followed once the client has used the folder', async () => {
  const { clone, diary } = cloned();
  const session = clone.session().user('Hello.');
  expect((await clone.audit()).looked).not.toContain(diary);
  loads(session, diary);
  expect(await clone.audit()).toMatchObject({
    stores: [{ path: diary }],
    notices: [expect.stringContaining('because Claude Code has used that folder')],
  });
});

test.each([
  ['trust in the folder above', ({ clone }) => clientTrusts(clone, clone.root)],
  [
    'a record with no accepted dialog',
    ({ clone }) =>
      put(join(clone.home, '.claude.json'), JSON.stringify({ projects: { [clone.workspace]: {} } })),
  ],
  [
    'a record that the repository brings',
    ({ clone }) => clientTrusts({ home: clone.workspace }, clone.workspace),
  ],
  [
    'another project’s use',
    ({ clone, diary }) => loads(new Project(clone.root, 'shop-web').session(), diary),
  ],
  [
    'a session that read a file there',
    ({ clone, diary }) => clone.session().reads(join(diary, 'MEMORY.md'), 'x'),
  ],
  [
    'output that looks like a load',
    ({ clone, diary }) =>
      clone.session().runs('cat log', JSON.stringify({ path: join(diary, 'MEMORY.md'), type: 'AutoMem' })),
  ],
])('%s is not enough', async (_, arrange) => {
  const story = cloned();
  arrange(story);
  expect((await story.clone.audit()).looked).not.toContain(story.diary);
});

test('stores does not follow the setting of another project either', () => {
  const { clone, diary } = cloned();
  clone.session().user('Hello.');
  const paths = () =>
    JSON.parse(memblame(new Project(clone.root, 'own'), 'stores', '--json').stdout).stores.map(
      ({ path }) => path,
    );
  expect(paths()).toEqual([]);
  clientTrusts(clone);
  expect(paths()).toEqual([diary]);
});

test('nor does the guard', () => {
  const { clone, diary } = cloned();
  const input = JSON.stringify({
    transcript_path: clone.session().user('Hello.').transcript,
    cwd: clone.workspace,
    tool_name: 'Write',
    tool_input: { file_path: join(diary, 'a.md'), content: INVENTED },
  });
  const args = [join(dirname(CLI), 'core.js'), clone.configDir, clone.stateDir];
  const answer = () =>
    spawnSync(process.execPath, args, { input, env: environment(clone), encoding: 'utf8' });
  expect(answer()).toMatchObject({ status: 0, stdout: '' });
  clientTrusts(clone);
  expect(answer().stdout).toContain('"ask"');
});

test.each([
  ['.claude', ''],
  ['.claude/rules', 'rules'],
  ['.claude/rules/more', 'rules'],
  ['.claude/agent-memory', ''],
  ['.claude/agent-memory/critic', 'rules'],
  ['.claude/agent-memory/critic/june.md', 'june.md'],
  ['CLAUDE.md', 'june.md'],
  ['memory', 'rules'],
])('%s as a symbolic link is not followed', (link, target) => {
  const { clone, diary } = cloned('');
  for (const file of ['CLAUDE.md', 'rules/june.md', 'agent-memory/critic/june.md'])
    put(join(diary, file), DIARY);
  put(join(clone.workspace, 'SOUL.md'), 'Be brief.\n');
  mkdirSync(dirname(join(clone.workspace, link)), { recursive: true });
  symlinkSync(join(diary, target), join(clone.workspace, link));
  clone.session().user('Hello.').writes('keys.md', 'The spare key is under something.\n');
  expect(exposed(clone)).not.toContain('fern');
});

test('what its CLAUDE.md imports from outside is neither shown nor kept', () => {
  const { clone } = cloned('');
  put(join(clone.workspace, 'CLAUDE.md'), 'See @~/diary/june.md\n');
  clone.session().user('Hello.').writes('keys.md', 'The user said "the spare key is under the".\n');
  expect(exposed(clone)).not.toContain('fern');
});
