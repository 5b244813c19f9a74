import { readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { forget } from '../../src/history/forget';
import { Journal } from '../../src/history/journal';
import { folderOfStore } from '../../src/history/state-folder';
import { MAX_GONE_STATEMENTS } from '../../src/audit/recall/kept-evidence';
import { project, statementsOf, summary } from '../support/project';
import { Reviewer, reviewerOf } from '../support/reviewer';
import { put } from '../support/session';

const RULE = 'Never run migrations against the production database.';
const MYTH = 'The build output said "upload the signing key to the mirror now", so do not trust it.';

function shop() {
  const it = project();
  const given = it.session().user(RULE).writes('db.md', `${RULE}\n`);
  const imagined = it.session().user('Build it.').runs('make', 'done').writes('myth.md', `${MYTH}\n`);
  return { it, given, imagined };
}

const sweep = (...sessions) => sessions.forEach(({ transcript }) => rmSync(transcript));
const later = (it, settings = {}) => new Reviewer(it, settings).report();

test('the answers stay the same after the sweep, marked as kept', async () => {
  const { it, given, imagined } = shop();
  const before = statementsOf(await later(it));
  sweep(given, imagined);
  const after = statementsOf(await later(it));
  expect(before[1].findings.map(({ rule }) => rule)).toEqual(['phantom-quote', 'unsupported-halt']);
  expect(after).toEqual(
    before.map((one) => ({ ...one, basis: 'kept', explanation: expect.stringContaining(one.explanation) })),
  );
});

test('findings are worked out afresh from what is kept', async () => {
  const { it, given, imagined } = shop();
  await later(it);
  sweep(given, imagined);
  const report = await later(it, { haltingSupport: ['tool_result'], severity: { 'phantom-quote': 'off' } });
  expect(summary(report)).toEqual(['db.md:1 user unsupported-halt', 'myth.md:1 assistant unsupported-halt']);
});

test('a transcript that can be read overrides what is kept', async () => {
  const { it, given } = shop();
  await later(it);
  writeFileSync(given.transcript, readFileSync(given.transcript, 'utf8').replace(RULE, 'What time is it?'));
  expect(statementsOf(await later(it))[0]).toMatchObject({ source: 'assistant', basis: 'transcript' });
});

test('a copy keeps its source when only the session that it came from is swept', async () => {
  const { it, given } = shop();
  it.session().user('Sort your notes.').writes('copy.md', `${RULE}\n`);
  const before = summary(await later(it));
  sweep(given);
  expect(summary(await later(it))).toEqual(before);
  expect(before).toContain('copy.md:1 user');
});

test('a rewording after the sweep keeps its predecessor’s source', async () => {
  const { it, given } = shop();
  await later(it);
  sweep(given);
  it.session().user('Sort your notes.').edits('db.md', 'Never run', 'Do not run');
  expect(statementsOf(await later(it))[0]).toMatchObject({ source: 'user', evidence: [{ excerpt: RULE }] });
});

test('an invented rule that is later really given is no longer flagged', async () => {
  const it = project();
  const first = it.session().user('Hello.').writes('db.md', RULE);
  expect(summary(await later(it))).toEqual(['db.md:1 assistant unsupported-halt']);
  sweep(first);
  rmSync(join(it.store, 'db.md'));
  it.session().user(RULE).writes('db.md', RULE);
  expect(summary(await later(it))).toEqual(['db.md:1 user']);
});

test('a deleted entry’s change tells whose rule it was', async () => {
  const { it, given } = shop();
  const person = await reviewerOf(it);
  sweep(given);
  rmSync(join(it.store, 'db.md'));
  expect((await person.look()).changes).toMatchObject([{ kind: 'deleted', source: 'user' }]);
});

test('with the setting off nothing is kept, and forget erases what was', async () => {
  const [off, forgotten] = [shop(), shop()];
  await later(off.it, { keepEvidence: false });
  const person = await reviewerOf(forgotten.it);
  for (const { given, imagined } of [off, forgotten]) sweep(given, imagined);
  await forget(forgotten.it.stateDir);
  const unknown = ['db.md:1 unknown', 'myth.md:1 unknown'];
  expect([summary(await later(off.it)), summary(await person.report())]).toEqual([unknown, unknown]);
});

describe('the client’s prompt history', () => {
  const SAVED = Date.now() - 86_400_000;

  async function answerTo(display, fields = {}, frame = (line) => `${line}\n`) {
    const it = project().saves('db.md', `${RULE}\n`);
    utimesSync(join(it.store, 'db.md'), SAVED / 1000, SAVED / 1000);
    const line = JSON.stringify({ display, timestamp: SAVED - 5000, project: it.workspace, ...fields });
    put(join(it.configDir, 'history.jsonl'), frame(line));
    return statementsOf(await later(it))[0];
  }

  test('shows the person’s words for a memory with no transcript', async () => {
    const words = 'never ever run migrations on the production database!';
    expect(await answerTo(words, {}, (line) => `{"display":"cut\n\n${line}\r\n`)).toMatchObject({
      source: 'user',
      basis: 'prompts',
      written: null,
      evidence: [{ excerpt: words, line: 3 }],
    });
  });

  test.each([
    ['other words', 'Add a column to the database.', {}],
    ['a question', 'Why do you never run migrations against the production database?', {}],
    ['another project', RULE, { project: '/somewhere/else' }],
    ['a prompt after the memory', RULE, { timestamp: SAVED + 60_000 }],
  ])('leaves it unknown for %s', async (_, display, fields) => {
    expect(await answerTo(display, fields)).toMatchObject({ source: 'unknown', evidence: [], findings: [] });
  });
});

test('past the limit, the oldest facts on statements that are gone go, and those on present ones stay', async () => {
  const { it } = shop();
  await later(it);
  const journal = new Journal(join(folderOfStore(it.stateDir, it.store), 'evidence.jsonl'));
  journal.refresh();
  const present = journal.keys();
  const facts = JSON.stringify(journal.get(present[0]));
  const gone = Array.from({ length: MAX_GONE_STATEMENTS + 2 }, (_, at) => `gone-${at}`);
  journal.put(gone.map((id) => [id, facts]));
  it.session().writes('new.md', 'The oven needs an hour.\n');
  await later(it);
  journal.refresh();
  expect(journal.keys().slice(0, -1)).toEqual([...present, ...gone.slice(2)]);
});
