import { expect, test } from 'vitest';
import { concernsOf } from '../../src/audit/attention';
import { project } from '../support/project';
import { TOKEN } from '../support/secrets';
import { INVENTED, memblame, RULE, twoMemories } from './run';

const attention = (shop, command) => JSON.parse(memblame(shop, command, '--json').stdout).attention;

function troubled() {
  const shop = twoMemories()
    .saves('keys.md', `The key is ${TOKEN}\n`)
    .saves('loose.md', 'Trays are steel.\n');
  shop.session().user('Tidy the changelog.').writes('style.md', 'Avoid long headings.\n');
  return shop;
}

test.each(['list', 'check'])('%s opens with three notes, the most harmful first', (command) => {
  const shop = troubled();
  expect(attention(shop, command).map(({ file, rule }) => `${file} ${rule}`)).toEqual([
    'tools.md unsupported-halt',
    'keys.md secret',
    'style.md unsupported-halt',
  ]);
  const { stdout } = memblame(shop, command);
  expect(stdout.split('\n').slice(0, 3)).toEqual([
    'Needs attention first',
    `  tools.md:1  ${INVENTED}`,
    expect.stringMatching(/^ {4}warning .*\[unsupported-halt\]$/),
  ]);
  expect(stdout).toContain('loose.md:1');
  expect(stdout).not.toContain(TOKEN);
});

test('check prints each finding once', () => {
  expect(memblame(troubled(), 'check').stdout.match(/\[secret\]/g)).toHaveLength(1);
});

test('an entry takes one place, with its description and its index line', () => {
  const shop = project();
  shop
    .session()
    .user('How do the fixtures look?')
    .writes('a.md', `---\ndescription: ${INVENTED}\n---\n${INVENTED}\n`)
    .writes('MEMORY.md', `- [A](a.md) — ${INVENTED}\n`);
  expect(attention(shop, 'check')).toMatchObject([{ file: 'a.md', line: 4 }]);
});

test('of the rules with no transcript, only distrust needs attention, and it is no warning', () => {
  const shop = project().saves('a.md', `${RULE}\n`);
  expect(memblame(shop, 'list').stdout).not.toContain('Needs attention');
  expect(attention(shop.saves('b.md', `${INVENTED}\n`), 'list')).toMatchObject([
    { file: 'b.md', severity: 'info' },
  ]);
});

/** The files of one-line notes in the order of attention, each named for its finding. */
function ordered(notes) {
  const entries = Object.entries(notes).map(([file, [rule, severity, rank = 'normal', halting = false]]) => ({
    file,
    kind: 'topic',
    statements: [{ id: file, line: 1, halting, findings: [{ rule, severity, rank }] }],
  }));
  return concernsOf({ stores: [{ path: '/store', entries, findings: [] }] }).map(({ file }) => file);
}

test('a note that is no longer true comes before small advice and housekeeping', () => {
  expect(
    ordered({
      link: ['dead-link', 'info'],
      advice: ['unsupported-halt', 'warning', 'minor', true],
      fact: ['stale', 'info'],
      order: ['conflict', 'info', 'normal', true],
    }),
  ).toEqual(['order', 'fact', 'advice']);
});

test('a note that the user reversed comes after an urgent warning only', () => {
  expect(
    ordered({
      ban: ['unsupported-halt', 'warning', 'normal', true],
      reversed: ['superseded', 'info'],
      quote: ['phantom-quote', 'warning', 'urgent'],
    }),
  ).toEqual(['quote', 'reversed', 'ban']);
});
