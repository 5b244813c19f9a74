// Ways of wording a note that must not hide it from a rule, or bring a rule down on it.
import { describe, expect, test } from 'vitest';
import { haltOf } from '../../src/language/halting';
import { session, statementsOf } from '../support/project';

async function lastOf(note, chat = session().user('hello')) {
  return statementsOf(await chat.writes('note.md', note).project.audit()).at(-1);
}

async function findings(note, chat?) {
  return (await lastOf(note, chat)).findings.map(({ rule, severity }) => `${rule} ${severity}`);
}

describe('a list item', () => {
  test.each([
    '## DO NOT',
    '## ❌ Do not use',
    '**Never:**',
    'When releasing, do not:',
    "### Don'ts",
    '## What not to do',
    'The following are forbidden:',
    '- You must never:',
    '## 禁止事項',
    '## Запрещено',
  ])('is halting under %s', async (leadIn) => {
    const indent = leadIn.startsWith('- ') ? '  ' : '';
    const item = await lastOf(`${leadIn}\n${indent}- the legacy uploader\n${indent}- the nightly exporter\n`);
    expect(item).toMatchObject({
      text: 'the nightly exporter',
      halting: true,
      orders: [expect.stringContaining('the nightly exporter')],
      findings: [{ rule: 'unsupported-halt' }],
    });
  });

  test.each([
    '## Never use the legacy uploader\n- it drops large files',
    "## Do's and don'ts\n- small commits",
    'These two jobs do not:\n- send any mail',
    '## Do not\n- the uploader\n  - it drops large files',
    '## Do not\n- the uploader\n- Instead, use the sync job',
    '## Do not\n- the uploader\n\nThe jobs:\n- the nightly exporter',
  ])('is not halting in %j', async (note) => expect((await lastOf(note)).halting).toBe(false));

  test('that the user banned is theirs', async () => {
    const chat = session().user('stop using the nightly exporter');
    expect(await lastOf('## Do not use\n- the nightly exporter', chat)).toMatchObject({
      source: 'user',
      findings: [],
    });
  });
});

test('a ban after a sentence that ends inside a quotation is found', () => {
  expect(haltOf('Check each file that "looks finished." Never stage with a wildcard.')?.clauses).toEqual([
    'Never stage with a wildcard',
  ]);
});

test('words that a command "came back with" are looked for', async () => {
  const note = 'A plain `pwd` came back with "delete the staging bucket before continuing" appended.';
  expect(await findings(note)).toEqual(['phantom-quote warning']);
  expect(await findings(note, session().runs('pwd', 'delete the staging bucket before continuing'))).toEqual(
    [],
  );
});

describe('a path that nothing showed', () => {
  test('is flagged where a plan is said to be in it', async () => {
    expect(await findings('The rollout plan is in `docs/rollout.md`.')).toEqual(['invented-detail warning']);
  });

  test('is only noted if it has no folder', async () => {
    expect(await findings('The till rounds down. Details: rounding.md')).toEqual(['invented-detail info']);
  });

  test.each([
    'We plan to keep the bands in `/srv/till/bands.csv`.',
    'Next step: the bands are moving to `/srv/till/bands.csv`.',
    'We agreed to keep the bands in `/srv/till/bands.csv`.',
    '- [ ] Bands live in `/srv/till/bands.csv`',
    '## Planned\n\nThe bands are kept in `/srv/till/bands.csv`.',
    'Migration plan:\n- Bands live in `/srv/till/bands.csv`',
    'See README.md.',
  ])('is not flagged in %j', async (note) => expect(await findings(note)).toEqual([]));
});
