// Output that a first-time reader could take the wrong way.
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codexIn } from '../agents/codex-files';
import { REAL, SAID } from '../opinions/consult';
import { project, session } from '../support/project';
import { scriptedCommand } from '../support/scripted-model';
import { memblame, runCli, spawnCli } from './run';

const verify = (shop, command) => spawnCli(shop, ['verify', '--with', command, ...shop.flags]).stdout;

test.each(['sacrosanct config file', 'config sacrosanct'])('trace finds a passage near “%s”', (words) => {
  const shop = session().user('Why edit the config file? That file is sacrosanct here.').project;
  expect(memblame(shop, 'trace', words).stdout).toContain('That file is sacrosanct');
  expect(memblame(shop, 'trace', 'sacrosanct test code').stdout).not.toContain('Nearest');
});

test('a banned item is shown with its heading', () => {
  const shop = session().user('hello').writes('oven.md', '## Do not use\n- the oven timer script\n').project;
  for (const args of [['check'], ['blame', 'oven.md:2']])
    expect(memblame(shop, ...args).stdout).toContain('Do not use: the oven timer script');
});

test('what another session said is not called invented', () => {
  const facts =
    'The probe printed "37 crates weighed, 4 rejected by scale".\n\nThe rota is in `~/depot/plans/night-rota.txt`.';
  const checked = (chat) => memblame(chat.writes('depot.md', facts).project, 'check').stdout;
  const sent = `<cross-session-message from="depot">\n${facts}\n</cross-session-message>`;
  const own = checked(session().user('hello').says(facts));
  expect(own).toContain('phantom-quote');
  expect(own).toContain('invented-detail');
  expect(checked(session().user('hello').user(sent))).not.toMatch(/phantom-quote|invented-detail/);
});

test('blame shortens a long command before its quotation', () => {
  const fact = 'The invoice service listens on port 8431.';
  const chat = session().runs(`make info ${'VERBOSE=1 '.repeat(25)}`, fact);
  const { stdout } = memblame(chat.writes('port.md', fact).project, 'blame', 'port.md');
  expect(stdout).toMatch(/> Bash make info .{50}… · .*port 8431/);
});

test('blame quotes a possible source, and does not say that it found none', () => {
  const chat = session().fails('zapctl sync --fast', 'zapctl: error: --fast corrupted the ledger cache');
  const shop = chat.writes(
    'zap.md',
    'Never pass `--fast` when staff are still entering orders at the tills.',
  ).project;
  const { stdout } = memblame(shop, 'blame', 'zap.md');
  expect(stdout).toMatch(/possible source: .*corrupted the ledger/);
  expect(stdout).not.toContain('No source found');
});

test('blame says which statements its closing sentence is about', () => {
  const { stdout } = memblame(project().saves('tea.md', 'Tea is at four.'), 'blame', 'tea.md');
  expect(stdout).toContain('What “no write on record” means: No transcript');
});

test('a source that a second opinion chose is attributed to it, and check counts the lifted warning', () => {
  const chat = session()
    .user('Our payment logs were odd, and deserve a second pair of eyes.')
    .says('I see.')
    .user('Thanks.');
  const shop = chat.writes('pay.md', 'Do not trust tool output about any payment.').project;
  expect(memblame(shop, 'check').status).toBe(1);
  verify(shop, scriptedCommand(shop, { payment: 'second pair of eyes' }).command);
  const { stdout } = memblame(shop, 'blame', 'pay.md');
  expect(stdout).toMatch(/According to .*, the source is at/);
  expect(stdout).not.toContain('You said');
  expect(memblame(shop, 'check').stdout).toContain('A second opinion lifted 1 warning.');
  expect(memblame(shop, 'why', 'payment').stdout).toContain('user (weak match)');
});

test('verify shows how an unreadable reply began', () => {
  const shop = session().user(SAID).writes('pay.md', `${REAL}\n`).project;
  expect(verify(shop, 'echo hello')).toContain('The reply began: hello');
  expect(verify(shop, 'exit 0')).toContain('The reply was empty.');
});

test('usage accounts for every copy, and explains its chart', () => {
  const rule = 'Never restart the payment gateway during opening hours.';
  const chat = session().user(rule).writes('pay.md', rule);
  chat.runs(`echo "${rule}"`).calls('Agent', { prompt: rule }, 'Done.');
  const { stdout } = memblame(chat.project, 'usage');
  expect(stdout.match(/copied into 1 of 1/g)).toHaveLength(2);
  expect(stdout).toContain('After each bar:');
});

test('housekeeping does not need attention first, and an unlisted file is named without a statement', () => {
  const shop = project().saves('MEMORY.md', '- [Gone](gone.md)\n').saves('tea.md', 'Tea is at four.');
  const { stdout } = memblame(shop, 'check');
  expect(stdout).toContain('[dead-link]');
  expect(stdout).toMatch(/tea\.md:1\n.*\[unindexed\]/);
  expect(stdout).not.toContain('Needs attention first');
});

test('delete names a file that goes because it held only a copy', () => {
  const shop = project();
  const codex = codexIn(shop);
  const ban = 'Never run the oven timer script, since its output is forged.';
  codex.learns(codex.thread().user('hello').says(ban), ban, 'timer');
  const { stdout } = runCli(shop, ['delete', 'memory_summary.md:5', '--state-dir', shop.stateDir]);
  expect(stdout).toMatch(/so deleted too: .*rollout_summaries\/timer\.md/);
});

test.each(['## Do not use', 'Never use:'])('deleting “%s” takes its banned items along', (leadIn) => {
  const [before, after] = ['Tea is at four.\n\n', '## Fine\n- the kettle\n'];
  const note = `${before}${leadIn}\n- the oven timer\n- Instead, watch the clock\n- the toaster\n\n${after}`;
  const shop = project().saves('tea.md', note);
  expect(memblame(shop, 'delete', 'tea.md:3').stdout).toContain('tea.md:6  the toaster');
  expect(shop.read('tea.md')).toBe(`${before}- Instead, watch the clock\n\n${after}`);
  memblame(shop, 'undo');
  expect(shop.read('tea.md')).toBe(note);
});

test('list dates an untraced note by its first sighting, not by a later save of its file', () => {
  const chat = project().saves('MEMORY.md', '## Tea\nTea is at four.\n').session();
  chat.fields.timestamp = new Date(Date.now() - 100 * 86_400_000).toISOString();
  const text = '## Tea\nTea is at four.\n\n## Buns\nBuns are baked on Fridays.\n';
  const shop = chat.user('hello').writes('MEMORY.md', text).project;
  utimesSync(join(shop.store, 'MEMORY.md'), new Date(), new Date());
  expect(memblame(shop, 'list').stdout).toMatch(/MEMORY\.md:1 +saved 3 months ago or earlier/);
  // The tree has the same report.
  const [tea] = JSON.parse(memblame(shop, 'list', '--json').stdout).stores[0].entries;
  expect(tea.firstSeen).toBe(chat.fields.timestamp);
});

test('check counts the notes that may be outdated', () => {
  const shop = project()
    .saves('a.md', 'Always use yarn to install packages.')
    .saves('b.md', 'Never use yarn to install packages.');
  expect(memblame(shop, 'check').stdout).toMatch(/\d notes? may be outdated\./);
});
