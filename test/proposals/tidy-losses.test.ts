import { describe, expect, test } from 'vitest';
import { applyPlan } from '../../src/edits/apply';
import { planTidy } from '../../src/proposals/tidy/plan';
import { proposeTidy } from '../../src/proposals/tidy/propose';
import { project } from '../support/project';

/** The agent writes the files, so nothing in them is protected as the person's. */
function written(files) {
  const shop = project();
  const session = shop.session();
  for (const [file, text] of Object.entries(files)) session.writes(file, text);
  return shop;
}

async function outcome(files) {
  const { fixes, questions } = proposeTidy((await written(files).audit()).stores);
  const has = (all) => all.some(({ rule }) => rule === 'duplicate');
  return has(fixes) ? 'deleted' : has(questions) ? 'asked' : 'no copy';
}

describe('a copy goes unasked only if no word is lost', () => {
  test.each([
    [
      '**OvenPane** (child of Shell) — oven screen',
      '**MixerPane** (child of Shell) — mixer loading screen',
      'no copy',
    ],
    [
      '**Rye** (baked in the deck oven) — dark sour loaf',
      '**Spelt** (baked in the deck oven) — dark sour round loaf',
      'no copy',
    ],
    [
      'The print worker renders large shelf labels each night.',
      'The print worker renders shelf labels each night.',
      'asked',
    ],
    [
      'The print worker renders all shelf labels each night.',
      'The print worker renders shelf labels each night.',
      'asked',
    ],
    [
      'The print worker may render shelf labels each night.',
      'The print worker must render shelf labels each night.',
      'asked',
    ],
    [
      'The till software of the bakery is written in C#.',
      'The till software of the bakery is written in C.',
      'asked',
    ],
    [
      'Never commit generated protobuf files to billing.',
      'Never commit generated protobuf files to billing manually.',
      'asked',
    ],
    [
      'The print worker renders shelf labels each night.',
      'The print worker renders large shelf labels each night.',
      'deleted',
    ],
    ['Do not commit generated files.', 'Never commit the **generated** files', 'deleted'],
  ])('“%s” above “%s”: %s', async (copy, other, expected) => {
    expect(await outcome({ 'notes.md': `- ${copy}\n- ${other}\n` })).toBe(expected);
  });

  const RULE = 'Never run migrations by hand.\n';
  test.each([
    ['nothing else', { 'a.md': RULE }, 'deleted'],
    ['a reason', { 'a.md': `${RULE}\n**Why:** the ledger table locked up in May.\n` }, 'asked'],
    ['a description', { 'a.md': `---\ndescription: Use bin/migrate\n---\n${RULE}` }, 'asked'],
    ['an index line', { 'a.md': RULE, 'MEMORY.md': '- [a](a.md) — ask on extension 41\n' }, 'asked'],
    ['a heading', { 'a.md': `# Staging\n\n${RULE}\n- Tags are signed.\n` }, 'asked'],
    ['a file name', { 'staging.md': RULE }, 'asked'],
  ])('a copy in another file, with %s', async (_, files, expected) => {
    expect(await outcome({ ...files, 'b.md': RULE })).toBe(expected);
  });
});

test.each([
  ['- [Mail](mail.md) — the host is post-2, port 2525', '- Mail — the host is post-2, port 2525\n'],
  ['- [Mail goes through post-2](mail.md)', '- Mail goes through post-2\n'],
  ['- Port 2525: [Mail](mail.md)', '- Port 2525: Mail\n'],
  ['- [Mail](mail.md) — mail\n  on port 2525', '- Mail — mail\n  on port 2525\n'],
  ['- [Mail](mail.md), [Fax](fax.md) — on post-2', '- Mail, Fax — on post-2\n'],
  ['\n| A | B |\n|-|-|\n| [Mail](mail.md) | post-2 |', '\n| A | B |\n|-|-|\n| Mail | post-2 |\n'],
  ['- [The mail host](mail_host.md)', ''],
])('a link to a missing file goes, and what the line says stays: %j', async (line, after) => {
  const shop = written({ 'a.md': 'Builds are slow.\n', 'MEMORY.md': `- [A](a.md)\n${line}\n` });
  const { stores } = await shop.audit();
  await applyPlan(planTidy(proposeTidy(stores).fixes, stores), shop.stateDir);
  expect(shop.read('MEMORY.md')).toBe(`- [A](a.md)\n${after}`);
});
