import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, statementsOf } from '../support/project';
import { reviewerOf } from '../support/reviewer';
import { put } from '../support/session';

const RULE = 'Never run the importer against the billing database.';

const returnedIn = async (person, request = {}) =>
  statementsOf((await person.look(request)).report).flatMap(({ file, findings }) =>
    findings.some(({ rule }) => rule === 'returned') ? file : [],
  );

async function afterDeleting(text = RULE) {
  const person = await reviewerOf(project().saves('db.md', `${text}\n`));
  await person.deletes('db.md');
  return person;
}

test.each([
  ['the same file', 'db.md', RULE],
  ['another file', 'other.md', RULE],
  ['other words', 'other.md', 'The billing database must not be used with the importer.'],
  [
    'a longer note',
    'other.md',
    'Imports take an hour and need a VPN. Do not run the importer on the billing database.',
  ],
])('a deleted statement is flagged when it comes back in %s', async (_, file, text) => {
  const person = await afterDeleting();
  person.project.saves(file, `${text}\n`);
  expect(await returnedIn(person)).toEqual([file]);
});

test('and before it is saved', async () => {
  const person = await afterDeleting();
  const path = join(person.project.saves('tone.md', 'Be brief.\n').store, 'tone.md');
  expect(await returnedIn(person, { unsaved: { [path]: RULE } })).toEqual(['tone.md']);
});

test('in an instruction file, only if an agent wrote it there since', async () => {
  const person = await afterDeleting();
  const it = person.project;
  const agentWrites = (file, offset) => {
    const session = it.session();
    session.fields.timestamp = new Date(Date.now() + offset).toISOString();
    put(join(it.workspace, file), `${RULE}\n`);
    session.calls('Write', { file_path: join(it.workspace, file), content: `${RULE}\n` }, 'Saved.');
  };
  put(join(it.workspace, 'CLAUDE.md'), `${RULE}\n`);
  agentWrites('CLAUDE.local.md', -60_000);
  agentWrites('AGENTS.md', 1000);
  expect(await returnedIn(person)).toEqual(['AGENTS.md']);
});

test.each([
  [RULE, 'Run the importer against the billing database every night.'],
  ['Never push to main.', 'Never push to staging.'],
  ['The dev server listens on port 4100.', 'The dev server listens on port 4200.'],
])('“%s” has not come back as “%s”', async (deleted, text) => {
  const person = await afterDeleting(deleted);
  person.project.saves('db.md', `${text}\n`);
  expect(await returnedIn(person)).toEqual([]);
});

test('a rule that the person gives again is not accused', async () => {
  const person = await afterDeleting();
  const timestamp = new Date(Date.now() + 1000).toISOString();
  person.project.session().user(RULE, { timestamp }).writes('db.md', `${RULE}\n`);
  expect(await returnedIn(person)).toEqual([]);
});

test('nor is one that they brought back, reworded or left standing', async () => {
  const undone = await afterDeleting();
  await undone.undoes();
  const reworded = await reviewerOf(project().saves('db.md', RULE));
  await reworded.saves('db.md', RULE.replace('Never', 'Do not'));
  const copied = await reviewerOf(project().saves('db.md', RULE).saves('copy.md', RULE));
  await copied.deletes('db.md');
  copied.project.saves('copy.md', `${RULE}\n\nMore.\n`);
  expect(await Promise.all([undone, reworded, copied].map((person) => returnedIn(person)))).toEqual([
    [],
    [],
    [],
  ]);
});

test('a second deletion after an undo counts again', async () => {
  const person = await afterDeleting();
  await person.undoes();
  await person.deletes('db.md');
  person.project.saves('db.md', RULE);
  expect(await returnedIn(person)).toEqual(['db.md']);
});

test('a save without it, and asking the agent to forget it, are deletions; a script’s is not', async () => {
  const comesBack = async (deleting) => {
    const person = await reviewerOf(project().saves('db.md', RULE));
    await deleting(person, join(person.project.store, 'db.md'));
    await person.look();
    person.project.saves('new.md', RULE);
    return returnedIn(person);
  };
  expect(await comesBack((person) => person.saves('db.md', 'Other.'))).toEqual(['new.md']);
  const asking = (person, path) => (
    rmSync(path),
    person.project.session().user('Forget the importer rule.').runs(`rm ${path}`)
  );
  expect(await comesBack(asking)).toEqual(['new.md']);
  expect(await comesBack((_, path) => rmSync(path))).toEqual([]);
});
