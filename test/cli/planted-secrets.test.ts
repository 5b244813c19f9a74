// @module-tag slow
import { spawnSync } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/project';
import { Reviewer } from '../support/reviewer';
import { CREDENTIALS, KEY_LINE, PRIVATE_KEY } from '../support/secrets';
import { put } from '../support/session';
import { filesBelow } from '../support/state-files';
import { CLI, environment, memblame } from './run';

const SECRETS = CREDENTIALS.map((parts) => parts.join(''));
/** Both ends of each, as a cut excerpt would leave one. In lower case, since search terms are. */
const PIECES = [...CREDENTIALS.map(([, part]) => part), KEY_LINE]
  .flatMap((part) => [part.slice(0, 8), part.slice(-8)])
  .map((piece) => piece.toLowerCase());

const leaksIn = (text) =>
  text
    .toLowerCase()
    .split('\n')
    .flatMap((line) => {
      const at = PIECES.map((piece) => line.indexOf(piece)).find((index) => index >= 0);
      return at === undefined ? [] : [line.slice(Math.max(at - 60, 0), at + 20)];
    });

const listOf = (sentence) => SECRETS.map((secret, at) => `- ${sentence(secret, at)}\n`).join('');
const GIVEN = listOf((secret, at) => `Never restart till ${at} without ${secret} in hand.`);
const READ = listOf((secret, at) => `Supplier ${at} signs its invoices with ${secret} every night.`);
const MADE_UP = listOf(
  (secret, at) => `Do not trust oven ${at}; the user said "it leaked ${secret} last week".`,
);

test('every kind of secret is found in memory, and is in no output and nothing that is kept', async () => {
  const shop = project();
  const index = `- [Tills](tills.md) — ${SECRETS.at(-5)}\n- [Suppliers](suppliers.md)\n- [Ovens](ovens.md)\n`;
  shop.saves('MEMORY.md', index);
  memblame(shop, 'list');
  const session = shop.session();
  for (const line of GIVEN.trimEnd().split('\n')) session.user(line);
  session
    .writes('tills.md', GIVEN)
    .runs(`${SECRETS.at(-4)} ./suppliers`, READ)
    .reads('deploy.pem', PRIVATE_KEY)
    .writes('suppliers.md', `${READ}\n\`\`\`\n${PRIVATE_KEY}\n\`\`\`\n`);
  shop.session().user('How are the ovens?').says(MADE_UP).writes('ovens.md', MADE_UP);
  shop.session().user('Restart the tills.').recalls('tills.md').says(GIVEN);
  const rewrite = join(shop.root, 'rewrite');
  cpSync(shop.store, rewrite, { recursive: true });
  put(join(rewrite, 'tills.md'), GIVEN.replaceAll('Never restart', 'Avoid restarting'));
  rmSync(join(rewrite, 'suppliers.md'));

  const { stores } = JSON.parse(memblame(shop, 'list', '--json').stdout);
  const tills = stores[0].entries.find(({ file }) => file === 'tills.md').statements;
  expect(
    tills.map(({ source, findings }) => [source, findings.some(({ rule }) => rule === 'secret')]),
  ).toEqual(SECRETS.map(() => ['user', true]));

  const run = (...args) => {
    const { status, stdout, stderr } = memblame(shop, ...args);
    expect(status, `${args.join(' ')}: ${stderr}`).toBeLessThan(2);
    expect.soft(leaksIn(stdout + stderr), args.join(' ')).toEqual([]);
  };
  for (const args of [
    ['list'],
    ['check'],
    ['blame', 'tills.md'],
    ['blame', 'suppliers.md'],
    ['lineage', 'tills.md'],
    ['lineage', 'ovens.md'],
    ['trace', 'signs its invoices'],
    ['trace', SECRETS.at(-3)],
    ['changes', '--patch'],
    ['log', 'suppliers.md', '--patch'],
    ['tidy'],
    ['stores', shop.store],
    ['compare', shop.store, rewrite],
  ]) {
    run(...args);
    run(...args, '--json');
  }
  run('check', '--format', 'markdown');
  run('blame', 'suppliers.md', '--format', 'markdown');

  const call = {
    transcript_path: shop.session().user('Good morning.').transcript,
    cwd: shop.workspace,
    tool_name: 'Write',
    tool_input: { file_path: join(shop.store, 'new.md'), content: MADE_UP.replaceAll('oven', 'mixer') },
  };
  const guard = spawnSync(process.execPath, [join(dirname(CLI), 'core.js'), shop.configDir, shop.stateDir], {
    input: JSON.stringify(call),
    env: environment(shop),
    encoding: 'utf8',
  });
  expect([guard.stdout, leaksIn(guard.stdout)]).toEqual([expect.stringContaining('"ask"'), []]);

  run('accept');
  run('lock', 'tills.md');
  shop.saves('tills.md', GIVEN.replaceAll('Never', 'Always'));
  run('check');
  run('lock', 'tills.md', '--restore');
  run('unlock', 'tills.md');
  await new Reviewer(shop).saves('typed.md', READ.replaceAll('Supplier', 'Miller'));
  run('delete', `suppliers.md:${SECRETS.length}`);
  run('delete', 'ovens.md');
  shop.session().user('And the ovens?').writes('again.md', MADE_UP);
  expect(memblame(shop, 'check').stdout).toContain('[returned]');
  run('check');
  run('revert', '--all');
  run('restore', 'ovens.md');
  run('tidy', 'secret', '--apply');
  run('undo');
  expect([shop.read('tills.md'), shop.read('ovens.md')]).toEqual([GIVEN, MADE_UP]);

  // The exact bytes that undo, restore and locks need are in base64, and so are not seen here.
  const kept = filesBelow(shop.stateDir);
  expect(Object.values(kept).join()).toContain('Never restart till 1 without npm_****');
  for (const [name, text] of Object.entries(kept)) expect.soft(leaksIn(text), name).toEqual([]);
}, 600_000);
