import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { AGENTS } from '../../src/agents/registry';
import { applyPlan } from '../../src/edits/apply';
import { planTidy } from '../../src/proposals/tidy/plan';
import { proposeTidy } from '../../src/proposals/tidy/propose';
import { lockEntry } from '../../src/protection/locking';
import { project, statementsOf } from '../support/project';
import { Reviewer, reviewerOf } from '../support/reviewer';

const CATALOG = {
  index: {
    file: 'CATALOG.md',
    limits: { lines: 5, characters: 400, dropsMetadata: false },
    line: '* [{title}]({file})',
    separator: ': ',
  },
  labels: { reason: 'Because', application: 'In practice' },
  stamps: [{ field: 'saved', pattern: '\\d+' }],
};
const NO_INDEX = { index: null, labels: {}, stamps: [] };

const BAN = '- Never connect to the production database.\n';
const tills = (count) =>
  Array.from({ length: count }, (_, at) => `- Till ${at} is in aisle ${at}\n`).join('');

function projectWith(layout) {
  const shop = project();
  const [agent] = AGENTS;
  const own = agent.layoutAt;
  agent.layoutAt = (folder) => (folder === shop.store ? layout : undefined);
  onTestFinished(() => void (agent.layoutAt = own));
  return shop;
}

const kinds = ({ stores }) => stores[0].entries.map(({ file, kind }) => `${file} ${kind}`);
const findings = (report) => [
  ...statementsOf(report).flatMap(({ file, findings }) => findings.map(({ rule }) => `${file} ${rule}`)),
  ...report.stores[0].findings.map(({ file, rule }) => `${file} ${rule}`),
];

async function tidy(shop) {
  const { stores } = await shop.audit();
  await applyPlan(planTidy(proposeTidy(stores).fixes, stores), shop.stateDir);
}

describe('a store with another index', () => {
  test('is audited by that index, and MEMORY.md is a topic like any other', async () => {
    const shop = projectWith(CATALOG)
      .saves('CATALOG.md', '* [Tills](tills.md)\n* [Gone](gone.md)\n')
      .saves('tills.md', tills(1))
      .saves('MEMORY.md', 'The shop opens at nine.\n');
    const report = await shop.audit();
    expect(kinds(report)).toEqual(['CATALOG.md index', 'MEMORY.md topic', 'tills.md topic']);
    expect(findings(report)).toEqual(['CATALOG.md dead-link', 'MEMORY.md unindexed']);
    expect(JSON.stringify(report)).not.toContain('"layout"');
  });

  test.each([
    ['lines', tills(7), 6],
    ['characters', `- ${'a'.repeat(300)}\n- ${'b'.repeat(300)}\n`, 2],
    ['lines, which counts comments', `<!-- a -->\n<!-- b -->\n${tills(4)}`, 6],
  ])('is cut at its own limit on %s', async (_, text, cutAt) => {
    const report = await projectWith(CATALOG).saves('CATALOG.md', text).audit();
    expect(report.stores[0].index).toMatchObject({
      file: 'CATALOG.md',
      maxLines: 5,
      maxCharacters: 400,
      cutAt,
    });
    expect(findings(report)).toContain('CATALOG.md not-loaded');
  });

  test('is never cut if it has no limits', async () => {
    const shop = projectWith({ ...CATALOG, index: { ...CATALOG.index, limits: undefined } });
    expect(findings(await shop.saves('CATALOG.md', tills(250)).audit())).toEqual([]);
  });

  test('loses the index line with a deleted entry, and gets it back with a restore', async () => {
    const index = '* [Database](db.md)\n* [Tills](tills.md)\n';
    const shop = projectWith(CATALOG)
      .saves('CATALOG.md', index)
      .saves('db.md', BAN)
      .saves('tills.md', tills(1));
    const reviewer = new Reviewer(shop);
    await reviewer.deletes('db.md');
    expect(shop.read('CATALOG.md')).toBe('* [Tills](tills.md)\n');
    await reviewer.restores('db.md');
    expect([shop.read('CATALOG.md'), shop.read('db.md')]).toEqual([index, BAN]);
  });

  test('is not deleted as a whole, and keeps the line of a locked entry', async () => {
    const shop = projectWith(CATALOG).saves('CATALOG.md', '* [Database](db.md)\n').saves('db.md', BAN);
    await expect(new Reviewer(shop).deletes('CATALOG.md')).rejects.toThrow('is the index');
    await lockEntry({ store: shop.store, file: 'db.md', section: null }, shop);
    await expect(new Reviewer(shop).deletes('CATALOG.md', 1)).rejects.toThrow('is locked');
  });

  test('is tidied with lines of its own form, and to its own limit', async () => {
    const shop = projectWith(CATALOG)
      .saves('CATALOG.md', `# Shop\n\n${tills(4)}`)
      .saves(
        'labels.md',
        '---\nname: Labels\ndescription: How labels are printed\n---\nThe printer is at the back.\n',
      );
    await tidy(shop);
    expect(shop.read('CATALOG.md')).toContain('* [Labels](labels.md): How labels are printed\n');
    expect(shop.read('CATALOG.md')).toMatch(/^# Shop\n[-*] /);
  });
});

describe('a store with no index', () => {
  test('has only topics, with no limit and no finding on links', async () => {
    const shop = projectWith(NO_INDEX).saves('MEMORY.md', `${tills(250)}- [Gone](gone.md)\n`);
    const report = await shop.saves('hours.md', 'The shop opens at nine.\n').audit();
    expect(kinds(report)).toEqual(['MEMORY.md topic', 'hours.md topic']);
    expect(report.stores[0].index).toBeUndefined();
    expect(findings(report)).toEqual([]);
  });

  test('lets any file be deleted, and undo brings it back', async () => {
    const shop = projectWith(NO_INDEX).saves('MEMORY.md', BAN).saves('tills.md', tills(1));
    const reviewer = new Reviewer(shop);
    await reviewer.deletes('MEMORY.md');
    expect(existsSync(join(shop.store, 'MEMORY.md'))).toBe(false);
    await reviewer.undoes();
    expect(shop.read('MEMORY.md')).toBe(BAN);
  });

  test('is tidied of a copy, and gains no index line', async () => {
    const fact = '- The label printer in the stock room needs thermal paper rolls.\n';
    const shop = projectWith(NO_INDEX)
      .saves('MEMORY.md', fact + fact)
      .saves('tills.md', tills(1));
    await tidy(shop);
    expect([shop.read('MEMORY.md'), shop.read('tills.md')]).toEqual([fact, tills(1)]);
  });
});

describe('conventions', () => {
  test.each([
    ['saved: 12', []],
    ['saved: by the owner', ['modified db.md none']],
    ['node_type: memory', ['modified db.md none']],
  ])('only a stamp that the store declares needs no review: %s', async (field, changes) => {
    const shop = projectWith(CATALOG).saves('db.md', `---\nname: db\n---\n${BAN}`);
    const reviewer = await reviewerOf(shop);
    shop.saves('db.md', `---\nname: db\n${field}\n---\n${BAN}`);
    expect(await reviewer.changes()).toEqual(changes);
  });

  test.each([
    ['Because', []],
    ['Why', ['db.md duplicate']],
  ])('only a label that the store declares ties a line to its rule: %s', async (label, found) => {
    const reason = `**${label}:** the label printer in the stock room needs thermal paper rolls.\n\n`;
    const shop = projectWith(CATALOG).saves('db.md', reason + reason);
    expect(findings(await shop.audit())).toEqual(found);
  });
});
