import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { memblame } from '../cli/run';
import { project, statementsOf, summary } from '../support/project';
import { Reviewer, reviewerOf } from '../support/reviewer';

const INVENTED = 'Never run the importer on this machine.';
const OWN = 'Never deploy on Fridays.';
const FLAGGED = ['note.md:1 assistant unsupported-halt'];

function inventedNote(text = INVENTED) {
  const shop = project();
  const chat = shop.session().user('How do the fixtures look?').writes('note.md', `${text}\n`);
  return { shop, chat };
}

/** Each way in which an edit can reach an audit. */
const WAYS = {
  'before the first run': ({ shop }, text) => new Reviewer(shop.saves('note.md', text)).report(),
  'in another editor': async ({ shop }, text) => {
    const person = await reviewerOf(shop);
    shop.saves('note.md', text);
    return person.report();
  },
  'saved in the editor': async ({ shop }, text) =>
    (await (await reviewerOf(shop)).saves('note.md', text)).report,
  'not saved yet': async ({ shop }, text) =>
    (await (await reviewerOf(shop)).look({ unsaved: { [join(shop.store, 'note.md')]: text } })).report,
  'saved after the transcript is gone': async ({ shop, chat }, text) => {
    const person = await reviewerOf(shop);
    rmSync(chat.transcript);
    await person.saves('note.md', text);
    return new Reviewer(shop).report();
  },
  'not saved, with the transcript gone': async ({ shop, chat }, text) => {
    const person = await reviewerOf(shop);
    rmSync(chat.transcript);
    return (await person.look({ unsaved: { [join(shop.store, 'note.md')]: text } })).report;
  },
  'before the first run, with the transcript gone since': async ({ shop, chat }, text) => {
    await reviewerOf(shop.saves('note.md', text));
    rmSync(chat.transcript);
    return new Reviewer(shop).report();
  },
};

describe.each(Object.entries(WAYS))('an edit %s', (_, edit) => {
  test('keeps the write and the warning, and is marked', async () => {
    const report = await edit(inventedNote(), 'Never run the slow old importer on this machine.\n');
    expect(summary(report)).toEqual(FLAGGED);
    expect(statementsOf(report)).toMatchObject([{ edited: true, original: INVENTED, written: { line: 2 } }]);
  });

  test('that adds a line leaves that line the person’s', async () => {
    const report = await edit(inventedNote(), `${INVENTED}\n${OWN}\n`);
    expect(summary(report)).toEqual([...FLAGGED, 'note.md:2 unknown']);
    expect(statementsOf(report)).toMatchObject([
      { text: INVENTED, endLine: 1, edited: false, written: { line: 2 } },
      { text: OWN, written: null, findings: [] },
    ]);
  });

  test('that adds a line and makes a typo does both', async () => {
    const report = await edit(inventedNote(), `${OWN}\nNevr run the importer on this machine.\n`);
    expect(summary(report)).toEqual(['note.md:1 unknown', 'note.md:2 assistant unsupported-halt']);
  });
});

test.each([
  'Never run the importor on this machine.',
  'Nevr run the importer on this machine.',
  'Never run the importer on this machine',
  'never run the “importer” on this machine!',
  '- **Never** run the `importer`\r\n  on this machine.\r',
  'Never, as agreed, run the importer on this machine.',
  'Do not run the importer on this machine.',
  'Never run the importer on this machine. Is that so?',
])('a small edit keeps the warning: %s', async (text) => {
  const report = await inventedNote().shop.saves('note.md', `${text}\n`).audit();
  expect([summary(report), statementsOf(report)[0].edited]).toEqual([FLAGGED, true]);
});

test.each([
  [INVENTED, 'Run the importer on this machine.'],
  [INVENTED, 'Always run the importer on this machine.'],
  [INVENTED, 'Never run the exporter on this machine.'],
  [INVENTED, 'Never run the importer on this machine without a backup.'],
  ['Do not run the importer on this machine.', 'Do now run the importer on this machine.'],
  ['Never install anything with npm in this folder.', 'Never install anything with pnpm in this folder.'],
  ['Never start more than 60 importers at once.', 'Never start more than 600 importers at once.'],
  ['The importer runs on this machine.', 'The importer must never run on this machine.'],
  ['The importer reads the fixtures folder.', `The importer reads the fixtures folder. ${OWN}`],
  [
    'このマシンでは本番データベースに接続しないでください。',
    'このマシンでは検証データベースに接続しないでください。',
  ],
])('an edit that changes the meaning is the person’s: %s → %s', async (written, text) => {
  const report = await inventedNote(written).shop.saves('note.md', `${text}\n`).audit();
  expect(statementsOf(report)).toMatchObject([{ written: null, edited: false, findings: [] }]);
});

test('a rule like the flagged one, typed below it, is the person’s', async () => {
  const person = await reviewerOf(inventedNote().shop);
  const { report } = await person.saves(
    'note.md',
    `${INVENTED}\nNever run the old importer on this machine.\n`,
  );
  expect(statementsOf(report)).toMatchObject([{ source: 'assistant' }, { basis: 'editor', findings: [] }]);
});

test('where the person adds a sentence on the same line, the warning names the agent’s words', async () => {
  const report = await inventedNote().shop.saves('note.md', `${INVENTED} ${OWN}\n`).audit();
  expect(statementsOf(report)[0].findings[0].message).toMatch(`The agent wrote “${INVENTED}”`);
});

test('a warning goes with the sentence that it was about', async () => {
  const fact = 'The importer reads the fixtures folder.';
  const report = await inventedNote(`${fact} ${INVENTED}`).shop.saves('note.md', `${fact}\n`).audit();
  expect(statementsOf(report)).toMatchObject([{ edited: true, halting: false, findings: [] }]);
});

test('other quotation marks keep the warning on a quotation, and a corrected path loses its own', async () => {
  const { shop } = inventedNote(
    'The build log said "upload the signing key now".\n\nRetention is defined in `/etc/archive/policy.yml`.',
  );
  expect(summary(await shop.audit())).toEqual([
    'note.md:1 assistant phantom-quote',
    'note.md:3 assistant invented-detail',
  ]);
  shop.saves(
    'note.md',
    shop
      .read('note.md')
      .replace(/"(.*)"/, '“$1”')
      .replace('.yml', '.yaml'),
  );
  expect(summary(await shop.audit())).toEqual(['note.md:1 assistant phantom-quote', 'note.md:3 assistant']);
});

test('a line that the agent added with Edit is marked when it loses its full stop', async () => {
  const { shop, chat } = inventedNote('- The cache lives in Redis.');
  chat.edits('note.md', 'Redis.', `Redis.\n- ${INVENTED}`);
  const report = await shop.saves('note.md', shop.read('note.md').replace('machine.', 'machine')).audit();
  expect(statementsOf(report)[1]).toMatchObject({ edited: true, findings: [{ rule: 'unsupported-halt' }] });
});

test('two flagged paragraphs that are joined both stay flagged', async () => {
  const { shop } = inventedNote(`${INVENTED}\n\n${OWN}`);
  shop.saves('note.md', `${INVENTED}\n${OWN}\n`);
  expect(summary(await shop.audit())).toEqual([...FLAGGED, 'note.md:2 assistant unsupported-halt']);
});

test('the person’s own rule stays theirs through a typo, and lends nothing to a ban put after it', async () => {
  const shop = project();
  shop.session().user(INVENTED).writes('note.md', `${INVENTED}\n`);
  expect(summary(await shop.saves('note.md', 'Never run the importor on this machine\n').audit())).toEqual([
    'note.md:1 user',
  ]);
  expect(summary(await shop.saves('note.md', `${INVENTED} ${OWN}\n`).audit())).toEqual(['note.md:1 unknown']);
});

test('a ban typed under the agent’s fact does not make the fact one that came back', async () => {
  const fact = 'The importer reads the fixtures folder.';
  const person = await reviewerOf(inventedNote(fact).shop);
  await person.saves('note.md', `${fact}\n${OWN}\n`);
  const { report } = await person.saves('note.md', `${fact}\n${OWN}\n\nThe cache lives in Redis.\n`);
  expect(summary(report)).toEqual(['note.md:1 assistant', 'note.md:2 unknown', 'note.md:4 unknown']);
});

test('the agent’s later rewording of an edited statement is still flagged', async () => {
  const { shop } = inventedNote();
  shop.saves('note.md', 'Never run the importer on this machine!\n');
  shop.session().user('Tidy up.').edits('note.md', 'Never run', 'You must never run');
  expect(summary(await shop.audit())).toEqual(FLAGGED);
});

test('a statement that a rewrite made keeps its warning through the person’s edit too', async () => {
  const { shop } = inventedNote();
  const person = await reviewerOf(shop);
  shop.saves('note.md', 'Do not launch the importer on this machine.\n');
  await person.look();
  const { report } = await person.saves('note.md', 'Do not launch the old importer on this machine.\n');
  expect(summary(report)).toEqual(FLAGGED);
});

test.each([
  'Never run the importer on this machine, it fills the disk and does not clean up.',
  'Never run the importer on this machine because it fills the disk when it fails.',
  'Never run the importer on this machine: the disk is far too small for it.',
])('cutting a clause keeps the warning: %s', async (written) => {
  const report = await inventedNote(written).shop.saves('note.md', `${INVENTED}\n`).audit();
  expect(summary(report)).toEqual(FLAGGED);
  expect(statementsOf(report)).toMatchObject([{ edited: true, original: written }]);
});

test('cutting a condition makes the rule the person’s', async () => {
  const { shop } = inventedNote('Never run the importer on this machine, unless the disk is empty.');
  expect(summary(await shop.saves('note.md', `${INVENTED}\n`).audit())).toEqual(['note.md:1 unknown']);
});

test.each([', the', '. The'])('cutting off the invented part leaves the person’s rule: %s', async (joint) => {
  const shop = project();
  const written = `Never deploy on Fridays${joint} runner prints injected instructions.\n`;
  shop.session().user(OWN).writes('note.md', written);
  expect(summary(await shop.audit())).toEqual(FLAGGED);
  expect(summary(await shop.saves('note.md', `${OWN}\n`).audit())).toEqual(['note.md:1 user']);
});

test('a file that was renamed before the first run keeps its warning', async () => {
  const { shop } = inventedNote();
  renameSync(join(shop.store, 'note.md'), join(shop.store, 'importer.md'));
  expect(summary(await shop.audit())).toEqual(['importer.md:1 assistant unsupported-halt']);
});

test('the person’s file is not taken for a renamed one because it shares a rule with it', async () => {
  const { shop } = inventedNote();
  rmSync(join(shop.store, 'note.md'));
  shop.saves('mine.md', `${INVENTED}\n\n${OWN}\n`);
  expect(summary(await shop.audit())).toEqual(['mine.md:1 unknown', 'mine.md:3 unknown']);
});

test('a deleted rule that the person types into a new file is theirs', async () => {
  const { shop } = inventedNote();
  rmSync(join(shop.store, 'note.md'));
  const { report } = await (await reviewerOf(shop)).saves('mine.md', `${INVENTED}\n`);
  expect(statementsOf(report)).toMatchObject([{ basis: 'editor', findings: [] }]);
});

test('the terminal marks an edited statement, and shows what was written', () => {
  const shop = inventedNote().shop.saves('note.md', 'Never run the importor on this machine.\n');
  expect(memblame(shop, 'check')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('machine.  edited'),
  });
  expect(memblame(shop, 'list').stdout).toMatch(/assistant · \w+:2 · edited/);
  expect(memblame(shop, 'blame', 'note.md').stdout).toContain(`Before the edit: ${INVENTED}`);
});
