import { describe, expect, test } from 'vitest';
import { proposeTidy } from '../../src/proposals/tidy/propose';
import { project } from '../support/project';

const DELETING = ['duplicate', 'conflict', 'stale'];

async function outcome(shop) {
  const { fixes, questions } = proposeTidy((await shop.audit()).stores);
  const has = (all) => all.some(({ rule }) => DELETING.includes(rule));
  return has(fixes) ? 'deleted' : has(questions) ? 'asked' : 'no finding';
}

/** The agent writes each version of a file in a later session, so the newer statement would win. */
function written(...writes) {
  const shop = project();
  for (const [file, text] of writes) shop.session().writes(file, text);
  return shop;
}

describe.each([
  ['a copy', 'Run the migration script with the force flag', 'Run the migration script with the force flag'],
  ['a conflict', 'The API server listens on port 8080.', 'The API server listens on port 9090.'],
  ['opposite orders', 'Always squash merge commits.', 'Never squash merge commits.'],
])('%s', (_, older, newer) => {
  const inOneFile = (layout) => {
    const text = layout.replace('@', older).replace('@', newer);
    return written(['n.md', `${layout.split('@')[0]}${older}\n`], ['n.md', text]);
  };

  test.each([
    ['bold titles', '**Staging**\n- @\n\n**Production**\n- @\n'],
    ['bold titles and blank lines', '**Staging**\n\n- @\n\n**Production**\n\n- @\n'],
    ['bold titles with a colon', '**Staging:**\n- @\n\n**Production:**\n- @\n'],
    ['a title joined to the item above', '- @\nProduction\n- @\n'],
    ['a full-width colon', '検証環境：\n- @\n\n本番環境：\n- @\n'],
    ['equal subheadings', '## Staging\n### Deploy\n- @\n## Production\n### Deploy\n- @\n'],
    ['labelled records', '**Service:** cart\n**Note:** @\n\n**Service:** billing\n**Note:** @\n'],
    ['sibling items', '- Log in to staging\n- @\n- Log in to production\n- @\n'],
    ['small words', '# Before\n- @\n# After\n- @\n'],
    ['code', '```\ncd a\n```\n- @\n```\ncd b\n```\n- @\n'],
    ['a rule between them', '- @\n\n---\n\n- @\n'],
    ['a quote', '@\n\n> @\n'],
    ['CRLF', '**Staging**\r\n- @\r\n\r\n**Production**\r\n- @\r\n'],
  ])('stays under %s', async (_, layout) => {
    expect(await outcome(inOneFile(layout))).not.toBe('deleted');
  });

  test.each(['**Staging**\n- @\n- @\n', '# Staging\r\n\r\n@\r\n\r\n@\r\n'])(
    'goes when adjacent: %j',
    async (layout) => {
      expect(await outcome(inOneFile(layout))).toBe('deleted');
    },
  );

  test.each([
    ['a lead-in above the older', ['a.md', '**Staging**\n- @\n'], ['b.md', '@\n']],
    ['a lead-in above the newer', ['a.md', '@\n'], ['b.md', '**Staging**\n- @\n']],
    ['a file name', ['a.md', '@\n'], ['staging.md', '@\n']],
    ['a folder name', ['a.md', '@\n'], ['staging/a.md', '@\n']],
    ['a description', ['a.md', '@\n'], ['b.md', '---\ndescription: For staging\n---\n@\n']],
  ])('stays in another file, with %s', async (_, [first, one], [second, other]) => {
    const shop = written([first, one.replace('@', older)], [second, other.replace('@', newer)]);
    expect(await outcome(shop)).not.toBe('deleted');
  });

  test('goes from another file that says nothing else', async () => {
    expect(await outcome(written(['a.md', `${older}\n`], ['b.md', `${newer}\n`]))).toBe('deleted');
  });
});

const FACT = 'The importer is faster than the exporter on large files';
test.each([`${FACT}?\n\n${FACT}.\n`, `${FACT}.\n\n${FACT}?\n`, `${FACT}.\n\n~~${FACT}.~~\n`])(
  'a question or struck-out text is not a copy of the fact: %j',
  async (text) => {
    expect(await outcome(written(['n.md', text]))).toBe('asked');
  },
);

test.each([
  ['- [A](a.md)\n- [B](b.md)\n- [A](a.md)\n', 'deleted'],
  ['**Staging**\n- [A](a.md)\n\n**Production**\n- [A](a.md)\n', 'asked'],
])('a repeated index line in %j is %s', async (index, expected) => {
  const shop = written(['a.md', 'Builds are slow.\n'], ['b.md', 'Tags are signed.\n'], ['MEMORY.md', index]);
  expect(await outcome(shop)).toBe(expected);
});

test('a note about a missing file may be about another branch', async () => {
  const shop = project();
  shop
    .session()
    .reads('src/discount.ts', '// Discount rounding happens here.')
    .writes('a.md', '**Release branch**\n\nDiscount rounding happens in src/discount.ts.\n');
  expect(await outcome(shop)).toBe('asked');
});
