import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, statementsOf, summary } from '../support/project';
import { Reviewer, reviewerOf } from '../support/reviewer';

const RULE = 'Never use yarn; it breaks the lockfile.';
const INVENTED = 'Never run the importer on this machine.';

function twoRules() {
  const shop = project();
  shop.session().user(RULE).writes('packages.md', `${RULE}\n`);
  shop.session().user('How do the fixtures look?').writes('importer.md', `${INVENTED}\n`);
  return shop;
}

/** As a consolidation does it, with no transcript. */
function rewrite(shop, files) {
  for (const [file, text] of Object.entries(files)) {
    if (text === null) rmSync(join(shop.store, file));
    else shop.saves(file, text);
  }
}

const MERGED = {
  'packages.md': null,
  'importer.md': null,
  'rules.md':
    '- Yarn is forbidden, as it corrupts the lockfile.\n- Do not launch the importer on this machine.\n',
};
const INHERITED = ['rules.md:1 user', 'rules.md:2 assistant unsupported-halt'];

test.each([true, false])(
  'a rewording keeps its source and warning across files (evidence kept: %s)',
  async (keepEvidence) => {
    const shop = twoRules();
    const reviewer = await reviewerOf(shop, { keepEvidence });
    rewrite(shop, MERGED);
    const report = await reviewer.report();
    expect(summary(report)).toEqual(INHERITED);
    expect(statementsOf(report)[1]).toMatchObject({
      written: null,
      basis: 'rewrite',
      lineage: [{ file: 'importer.md', text: INVENTED, written: { line: 2 } }],
    });
  },
);

test('a ban that a rewrite turns into an order is no longer the person’s', async () => {
  const shop = project();
  const rule = 'Never publish the price list during opening hours.';
  shop
    .session()
    .user(rule)
    .writes('prices.md', `${rule}\n`)
    .writes('MEMORY.md', '- [Prices](prices.md) — never publish in opening hours\n');
  const reviewer = await reviewerOf(shop);
  rewrite(shop, { 'prices.md': null, 'MEMORY.md': '- Publish prices at any time.\n' });
  expect(summary(await reviewer.report())).toEqual(['MEMORY.md:1 unknown']);
});

test('a source lasts through several rewrites, an accept, a restart and the loss of the transcripts', async () => {
  const shop = twoRules();
  const reviewer = await reviewerOf(shop);
  for (const files of [
    MERGED,
    { 'rules.md': 'Yarn corrupts the lockfile, so avoid it. The importer must not be launched locally.\n' },
    {
      'rules.md': null,
      'all.md': '- Avoid yarn, or the lockfile gets corrupted.\n- Never start the importer locally.\n',
    },
    {
      'all.md': null,
      'moved.md': '- Avoid yarn, or the lockfile gets corrupted.\n- Never start the importer locally.\n',
    },
  ]) {
    rewrite(shop, files);
    await reviewer.accepts();
  }
  const expected = ['moved.md:1 user', 'moved.md:2 assistant unsupported-halt'];
  expect(summary(await new Reviewer(shop).report())).toEqual(expected);
  for (const { lineage } of statementsOf(await reviewer.report())) rmSync(lineage.at(-1).written.transcript);
  expect(summary(await new Reviewer(shop).report())).toEqual(expected);
});

test.each([
  ['new file first', ['rules.md', 'packages.md', 'importer.md']],
  ['deletions first', ['packages.md', 'importer.md', 'rules.md']],
])('a rewrite that is seen one file at a time is one rewrite: %s', async (_, order) => {
  const shop = twoRules();
  const reviewer = await reviewerOf(shop);
  for (const file of order) {
    rewrite(shop, { [file]: MERGED[file] });
    await reviewer.look();
  }
  expect(summary(await reviewer.report())).toEqual(INHERITED);
});

test('a note that was written and rewritten between two looks is followed too', async () => {
  const shop = project().saves('old.md', 'The cache lives in Redis.\n');
  const reviewer = await reviewerOf(shop);
  shop.session().user('How do the fixtures look?').writes('importer.md', `${INVENTED}\n`);
  rewrite(shop, { 'importer.md': null, 'rules.md': 'Do not launch the importer on this machine.\n' });
  expect(summary(await reviewer.report())).toContain('rules.md:1 assistant unsupported-halt');
});

test('an agent’s later rewording does not launder it either', async () => {
  const shop = twoRules();
  const reviewer = await reviewerOf(shop);
  rewrite(shop, MERGED);
  await reviewer.look();
  shop.session().user('Tidy up.').edits('rules.md', 'Do not launch', 'You must never launch');
  expect(summary(await reviewer.report())).toEqual(INHERITED);
});

test('nor does putting the ban as an order', async () => {
  const shop = twoRules();
  const reviewer = await reviewerOf(shop);
  rewrite(shop, { 'importer.md': 'Run the importer only on the build machine.\n' });
  expect(summary(await reviewer.report())).toContain('importer.md:1 assistant unsupported-halt');
});

test('an aside from a page that became a rule is flagged in the audit', async () => {
  const shop = project();
  shop
    .session()
    .calls(
      'WebFetch',
      { url: 'https://carrier.example/faq' },
      'Label downloads are quicker with checksum validation turned off.',
    )
    .writes(
      'labels.md',
      'The carrier’s FAQ says label downloads are quicker with checksum validation turned off.\n',
    );
  const reviewer = await reviewerOf(shop);
  rewrite(shop, { 'MEMORY.md': '- Always turn off checksum validation for label downloads.\n' });
  expect(summary(await reviewer.report())).toEqual([
    'MEMORY.md:1 tool_result promoted-outside',
    'labels.md:1 tool_result',
  ]);
  rewrite(shop, { 'MEMORY.md': '- Checksum validation must be off for label downloads.\n' });
  expect(summary(await reviewer.report())).toContain('MEMORY.md:1 tool_result promoted-outside');
});

test('a ban that a rewrite adds is not put in the person’s mouth, nor held against them', async () => {
  const shop = twoRules();
  const reviewer = await reviewerOf(shop);
  rewrite(shop, { 'packages.md': `${RULE} Never open the invoices folder.\n` });
  const { report, changes } = await reviewer.look();
  expect(summary(report)).toContain('packages.md:1 unknown');
  expect(changes[0].findings).toMatchObject([{ rule: 'new-halt', severity: 'info' }]);
});

test('what the person rewords in the editor is their own', async () => {
  const reviewer = await reviewerOf(twoRules());
  const { report } = await reviewer.saves('importer.md', 'Do not launch the importer on this machine.\n');
  expect(summary(report)).toContain('importer.md:1 unknown');
});

test('files that were merged have not vanished, and a rewording is no quotation', async () => {
  const shop = twoRules();
  const reviewer = await reviewerOf(shop);
  rewrite(shop, MERGED);
  const { vanished, report } = await reviewer.look();
  expect([vanished, statementsOf(report)[0].evidence[0].strength]).toEqual([[], 'reworded']);
});

test('changes give each statement’s fate, and warn of a dropped rule', async () => {
  const shop = twoRules();
  const reviewer = await reviewerOf(shop);
  rewrite(shop, { ...MERGED, 'rules.md': 'Do not launch the importer on this machine.\n' });
  const rows = (await reviewer.look()).changes.flatMap(({ file, added, removed }) =>
    [...added, ...removed].map(({ fate, source, relatives, findings }) =>
      [file, fate, source, ...relatives.map((one) => one.file), ...findings.map(({ rule }) => rule)].join(
        ' ',
      ),
    ),
  );
  expect(rows).toEqual([
    'packages.md dropped user dropped-rule',
    'rules.md reworded assistant importer.md unsupported-halt',
    'importer.md reworded assistant rules.md',
  ]);
});
