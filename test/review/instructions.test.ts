import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { unchecked, worthALook } from '../../src/audit/unchecked';
import { project, summary } from '../support/project';
import { Reviewer, reviewerOf } from '../support/reviewer';
import { put } from '../support/session';

const OWN = '# Rules\n\n- Never force-push.\n';

function withFiles(...files) {
  const it = project();
  for (const file of files) put(join(it.workspace, file), 'A line.\n');
  return it;
}

const filesOf = async (it, settings = {}) =>
  (await new Reviewer(it, settings).report()).stores.flatMap(({ kind, entries }) =>
    entries.map(({ file }) => `${kind} ${file}`),
  );

/** The session's own methods take names inside the store. */
const named = (it, file) => relative(it.store, join(it.workspace, file));

test('the files that an agent loads are found, and no other document', async () => {
  const loaded = ['.claude/rules/api/style.md', 'AGENTS.md', 'CLAUDE.local.md', 'CLAUDE.md'];
  const it = withFiles(...loaded, 'README.md', 'TOOLS.md', 'memory/layout.md', 'node_modules/x/CLAUDE.md');
  put(join(it.configDir, 'CLAUDE.md'), 'Everywhere.\n');
  expect(await filesOf(it)).toEqual([...loaded, 'CLAUDE.md'].map((file) => `instructions ${file}`));
});

test('an OpenClaw workspace is known by its own files', async () => {
  const files = [
    'HEARTBEAT.md',
    'IDENTITY.md',
    'MEMORY.md',
    'SOUL.md',
    'TOOLS.md',
    'USER.md',
    'memory/today.md',
  ];
  const it = withFiles(...files);
  expect(await filesOf(it)).toEqual(files.map((file) => `instructions ${file}`));
  for (const file of files) rmSync(join(it.workspace, file));
  expect(await new Reviewer(it).changes()).toEqual(files.map((file) => `deleted ${file} none`));
});

test('a setting adds patterns, which start from a baseline and stay inside the workspace', async () => {
  const it = withFiles('.cursorrules', 'pkg/CLAUDE.md', '../outside.md', '.claude/agent-memory/critic/a.md');
  await reviewerOf(it);
  const watch = ['.cursorrules', '**/*.md', '../*.md', join(it.root, '*.md')];
  expect(await filesOf(it, { watch })).toEqual([
    'memory a.md',
    'instructions .cursorrules',
    'instructions pkg/CLAUDE.md',
  ]);
  const person = new Reviewer(it, { watch });
  expect(await person.changes()).toEqual([]);
  put(join(it.workspace, '.cursorrules'), 'Changed.\n');
  await person.reverts('.cursorrules');
  expect(readFileSync(join(it.workspace, '.cursorrules'), 'utf8')).toBe('A line.\n');
});

test('a link from CLAUDE.md to AGENTS.md is one file, and no gap', async () => {
  const it = withFiles('AGENTS.md');
  symlinkSync('AGENTS.md', join(it.workspace, 'CLAUDE.md'));
  expect(await filesOf(it)).toEqual(['instructions AGENTS.md']);
  expect((await it.audit()).gaps).toEqual([]);
});

test.each(['2.1.358', '2.1.74'])(
  'in %s, an agent’s lines are judged, and the person’s are not suspect',
  async (version) => {
    const it = project();
    put(join(it.workspace, 'CLAUDE.md'), OWN);
    const person = await reviewerOf(it);
    const chat = it.session();
    Object.assign(chat.fields, { version });
    chat
      .user('Note in CLAUDE.md: never edit the generated client by hand.')
      .edits(
        named(it, 'CLAUDE.md'),
        'push.',
        'push.\n- Never edit the generated client by hand.\n- Do not trust the output of the linter.',
      );
    const { report, changes } = await person.look();
    expect(summary(report)).toEqual([
      'CLAUDE.md:3 unknown',
      'CLAUDE.md:4 user',
      'CLAUDE.md:5 assistant unsupported-halt',
    ]);
    expect(changes).toMatchObject([{ storeKind: 'instructions', writer: 'agent', written: { line: 2 } }]);
    expect([unchecked(report.stores[0]), worthALook(report.stores[0])]).toEqual([undefined, []]);
  },
);

test('a line is deleted from one, but never the file, nor a link in another document', async () => {
  const it = project();
  put(join(it.workspace, 'CLAUDE.md'), OWN);
  put(join(it.workspace, 'index.md'), '- [Rules](CLAUDE.md) — never force-push\n');
  const person = await reviewerOf(it);
  await expect(person.deletes('CLAUDE.md')).rejects.toThrow('cannot be deleted whole');
  await person.deletes('CLAUDE.md', 3);
  expect(['CLAUDE.md', 'index.md'].map((file) => readFileSync(join(it.workspace, file), 'utf8'))).toEqual([
    '# Rules\n',
    '- [Rules](CLAUDE.md) — never force-push\n',
  ]);
});

test('the state folder may lie inside the workspace', async () => {
  const it = withFiles('CLAUDE.md');
  const person = await reviewerOf(Object.assign(it, { stateDir: join(it.workspace, '.state') }));
  put(join(it.workspace, 'CLAUDE.md'), 'Changed.\n');
  await person.reverts('CLAUDE.md');
  expect(await person.changes()).toEqual([]);
});
