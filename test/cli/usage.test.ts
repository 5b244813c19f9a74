import { copyFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { driftOf } from '../../src/audit/usage/drift';
import { parseSince } from '../../src/audit/usage/since';
import { project, statementsOf } from '../support/project';
import { put } from '../support/session';
import { memblame } from './run';

const RULE = 'Never bake the sourdough loaves above 240 degrees.';
const INDEX = '- [Oven](oven.md) — how hot\n';
const DAY = 86_400_000;

const json = (shop, ...args) => JSON.parse(memblame(shop, ...args, '--json').stdout);
const daysAgo = (days) => new Date(Date.now() - days * DAY);
const dated = (shop, file, days) => utimesSync(join(shop.store, file), daysAgo(days), daysAgo(days));
const newTexts = (shop, when = '7d') =>
  statementsOf(json(shop, 'list', '--since', when)).map(({ text }) => text);

function sessionOf(shop, days) {
  const session = shop.session();
  session.fields.timestamp = daysAgo(days).toISOString();
  return session;
}

function usedRule() {
  const shop = project();
  shop
    .session()
    .user(RULE)
    .says(`Understood. ${RULE}`)
    .calls('Agent', { prompt: RULE }, 'Done.')
    .writes('oven.md', `${RULE}\n`)
    .writes('MEMORY.md', INDEX)
    .says(`I saved this: ${RULE}`);
  const later = shop
    .session()
    .user('Plan the baking.')
    .attaches({ type: 'instructions', files: [{ type: 'AutoMem', content: INDEX }] })
    .recalls('MEMORY.md')
    .recalls('oven.md')
    .says('Sourdough loaves are never baked above 240 degrees, so I use 230.')
    .says('The sourdough is rising.')
    .delegates(`Draw up the rota.\n${RULE}`, (agent) => agent.says('Working.'), 'Done.')
    .calls('Agent', { prompt: `Order flour.\n${RULE}` }, 'Done.')
    .calls('Agent', { prompt: 'Count the trays.' }, 'Done.')
    .writes('oven.md', `${RULE}\n\n`);
  return { shop, later };
}

test('each use after the write counts once, and neither the save nor its announcement does', () => {
  const { shop, later } = usedRule();
  const counts = { file: 'oven.md', loaded: 1, probablyLoaded: 0, read: 1, repeated: 1, copied: 2 };
  expect(json(shop, 'usage').entries).toMatchObject([
    { ...counts, learned: { by: 'write' }, latest: { repeated: { transcript: later.transcript, line: 7 } } },
  ]);
  expect(memblame(shop, 'usage').stdout).toMatch(
    / 1 +1 +1 +2 {2}.* ago +user +oven\.md.*\n +copied into 2 of 3 later Agent calls/,
  );
});

test('a fork does not count its copies of a session again', () => {
  const { shop, later } = usedRule();
  copyFileSync(later.transcript, join(shop.folder, 'ffffffff-0000-4000-8000-000000000000.jsonl'));
  expect(json(shop, 'usage').entries).toMatchObject([
    { read: 1, repeated: 1, copiedInto: [{ tool: 'Agent', calls: 2, of: 3 }] },
  ]);
});

test('a part of an order counts as a copy, and a name from a fact does not', () => {
  const shop = project();
  shop
    .session()
    .writes(
      'order.md',
      'Since the spring flood ruined two pallets, never store rye flour on the cellar floor.\n',
    )
    .writes(
      'fact.md',
      'The bakers are Group North Early, Group South Late and the weekend relief from the mill.\n',
    );
  shop
    .session()
    .calls(
      'Agent',
      { prompt: 'Never store rye flour on the cellar floor. Ask Group North Early, South.' },
      'Done.',
    );
  expect(json(shop, 'usage').entries).toMatchObject([
    { file: 'order.md', copied: 1 },
    { file: 'fact.md', copied: 0 },
  ]);
});

test('a later session that records no loads has probably loaded the index, and no unlisted file', () => {
  const shop = project();
  shop
    .session()
    .writes('oven.md', `${RULE}\n`)
    .writes('loose.md', 'Trays are steel.\n')
    .writes('MEMORY.md', INDEX);
  const old = shop.session();
  old.fields.version = '2.1.74';
  old.user('Hello.');
  shop.session().user('Hello again.');
  const loads = json(shop, 'usage').entries.map(({ file, loaded, probablyLoaded }) => [
    file,
    loaded,
    probablyLoaded,
  ]);
  expect(loads.sort()).toEqual([
    ['loose.md', 0, 0],
    ['oven.md', 0, 1],
  ]);
});

test('with no transcript there are ages and a picture, and no counts', () => {
  const shop = project().saves('oven.md', `${RULE}\n`).saves('trays.md', 'Trays are steel.\n');
  dated(shop, 'oven.md', 3);
  const { stdout } = memblame(shop, 'usage');
  expect(stdout).toMatch(/≥ 3 days ago +\? +oven\.md/);
  expect(stdout).toContain('nothing is known about use');
  expect(stdout).not.toContain('repeated');
  expect(stdout).toMatch(/ ░{20} +1, 1 halting \(\+1\)\n.* ░{40} +2, 1 halting\n/);
});

test('--since keeps the new statements of an entry, in list and in usage', () => {
  const shop = project();
  sessionOf(shop, 20).writes('oven.md', `- ${RULE}\n`).writes('old.md', 'Trays are steel.\n');
  sessionOf(shop, 2).writes('oven.md', `- ${RULE}\n- Preheat for an hour.\n`);
  expect(newTexts(shop)).toEqual(['Preheat for an hour.']);
  expect(newTexts(shop, '3w')).toHaveLength(3);
  expect(json(shop, 'usage', '--since', '7d').entries).toMatchObject([{ file: 'oven.md', statements: 1 }]);
  expect(memblame(shop, 'list', '--since', '7d').stdout).toMatch(/Learned since[^]*oven\.md:2 {2}Preheat/);
  for (const command of ['list', 'usage']) {
    const { status, stdout } = memblame(shop, command, '--since', '1d');
    expect([status, stdout.trim()]).toEqual([
      0,
      expect.stringMatching(/^Nothing is known to have been learned since [^\n]*$/),
    ]);
  }
});

test('a line with no write is not new just because its file changed', () => {
  const shop = project().saves('oven.md', `- ${RULE}\n`);
  shop.session().edits('oven.md', `- ${RULE}\n`, `- ${RULE}\n- Preheat for an hour.\n`);
  expect(newTexts(shop)).toEqual(['Preheat for an hour.']);
});

test('with no transcript, the history tells a new line from an old one', () => {
  const shop = project().saves('oven.md', `- ${RULE}\n`);
  put(join(shop.workspace, 'CLAUDE.md'), 'Use metric units.\n');
  expect(memblame(shop, 'list', '--since', '7d').stdout).toContain('1 statement has only a file’s date');
  shop.saves('oven.md', `- ${RULE}\n- Preheat for an hour.\n`);
  dated(shop, 'oven.md', -0.001);
  expect(newTexts(shop)).toEqual(['Preheat for an hour.']);
});

test.each(['soon', '', '30m', '2026-02-30', '2026-03-04T25:00'])('--since %j is an error', (when) => {
  expect(memblame(project().saves('a.md', RULE), 'list', '--since', when)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('is not a time'),
  });
});

test.each([
  ['12h', new Date(2026, 0, 14, 3)],
  ['2 Days ago', new Date(2026, 0, 12, 15)],
  ['1.week.ago', new Date(2026, 0, 7, 15)],
  ['this week', new Date(2026, 0, 7, 15)],
  ['today', new Date(2026, 0, 14)],
  ['yesterday', new Date(2026, 0, 13)],
  ['monday', new Date(2026, 0, 12)],
  ['last wednesday', new Date(2026, 0, 7)],
  ['2026-01-02', new Date(2026, 0, 2)],
  ['2026-01-02 08:30', new Date(2026, 0, 2, 8, 30)],
  ['2026-01-02T08:30:00.000Z', new Date(Date.UTC(2026, 0, 2, 8, 30))],
])('--since %s, on a Wednesday at 15:00', (when, since) => {
  expect(parseSince(when, new Date(2026, 0, 14, 15))).toEqual(since);
});

test('drift has running totals, leaves no period out, and starts at --since', () => {
  const on = (day, source, halting = false) => ({
    time: new Date(2026, 0, day, 12).toISOString(),
    source,
    halting,
  });
  const statements = [on(8, 'assistant', true), on(5, 'user', true), on(6, 'assistant')];
  const rows = ({ periods }) =>
    periods.map((it) => [
      new Date(it.start).getDate(),
      it.statements.user,
      it.statements.assistant,
      it.newHalting.length,
    ]);
  expect(rows(driftOf(statements))).toEqual([
    [5, 1, 0, 1],
    [6, 1, 1, 0],
    [7, 1, 1, 0],
    [8, 1, 2, 1],
  ]);
  expect(rows(driftOf(statements, new Date(2026, 0, 7)))).toEqual([
    [7, 1, 1, 0],
    [8, 1, 2, 1],
  ]);
  expect(driftOf([...statements, on(400, 'user')])).toMatchObject({ unit: 'month', periods: { length: 14 } });
});

test.each([
  [
    'a path from the note',
    'Recipes: `bakery/sourdough_loaves/rye_starter.md`',
    'Edited bakery/sourdough_loaves/rye_starter.md.',
  ],
  [
    'its words, scattered in talk of something else',
    'The rye starter lives in the cellar fridge.',
    'I priced the rye, a starter motor for the van, cellar paint, fridge magnets, aprons, trays and napkins.',
  ],
  [
    'the subject of an order',
    'Always let the rye starter rest overnight before the morning bake on weekdays.',
    'Here is a chart of how the rye starter rested overnight.',
  ],
])('a reply with %s does not repeat it', (_, note, reply) => {
  const shop = project();
  shop.session().writes('rye.md', note);
  shop.session().user('go on').says(reply).says(note);
  expect(json(shop, 'usage').entries).toMatchObject([{ repeated: 1 }]);
});

test('the table and the chart count the same halting statements', () => {
  const shop = project();
  shop.session().writes('oven.md', `---\ndescription: Never overheat the oven\n---\n${RULE}\n`);
  const { entries, drift } = json(shop, 'usage');
  expect([entries[0].halting, drift.periods.at(-1).halting.assistant]).toEqual([1, 1]);
});
