import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, statementsOf } from '../support/project';
import { CREDENTIALS, DATABASE, KEY_LINE, PASSWORD, PRIVATE_KEY, TOKEN } from '../support/secrets';
import { put } from '../support/session';
import { memblame } from './run';

const NOTE = `- The release token is ${TOKEN}.\n- Orders live at ${DATABASE}\n\n\`\`\`\n${PRIVATE_KEY}\n\`\`\`\n`;

/** Any eight characters in a row of a credential, as a cut excerpt would leave. */
function leaksIn(text) {
  return [TOKEN.slice(4), PASSWORD, KEY_LINE].flatMap((secret) =>
    [...secret.slice(7)].map((_, at) => secret.slice(at, at + 8)).filter((piece) => text.includes(piece)),
  );
}

function keptIn(shop) {
  return readdirSync(shop.stateDir, { recursive: true })
    .filter((name) => /^cache|evidence\.jsonl$/.test(name))
    .map((name) => join(shop.stateDir, name))
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, 'latin1').replaceAll('\0', ''))
    .join();
}

function leaky() {
  const shop = project();
  const session = shop.session().writes('access.md', '- Releases need a token.\n');
  memblame(shop, 'list');
  session
    .user(`The release token is ${TOKEN}. Orders live at ${DATABASE}`)
    // Data with no spaces is cut into pieces, here in the middle of the token.
    .runs(
      `curl -u ci:${TOKEN} https://ci.example.com`,
      `{"signing":"hourly","rotation":"${'-'.repeat(350)}${TOKEN}"}`,
    )
    .reads('deploy.pem', `Signing key for the tills\n${PRIVATE_KEY}`)
    .writes('access.md', NOTE)
    .writes(
      'signing.md',
      '- Signing rotation is hourly.\n- The signing key for the tills is an RSA private key.\n',
    );
  return shop;
}

test('no command prints a credential, or a piece of one', () => {
  const shop = leaky();
  for (const args of [
    ['list'],
    ['blame', 'access.md'],
    ['blame', 'signing.md'],
    ['lineage', 'access.md'],
    ['trace', 'The release token'],
    ['trace', 'Signing key for the tills'],
    ['trace', TOKEN],
    ['tidy'],
    ['changes', '--patch'],
    ['log', 'access.md', '--patch'],
  ]) {
    for (const { stdout, status } of [memblame(shop, ...args), memblame(shop, ...args, '--json')]) {
      expect(status, args[0]).toBe(0);
      expect(leaksIn(stdout), args.join(' ')).toEqual([]);
    }
  }
  const report = JSON.parse(memblame(shop, 'list', '--json').stdout);
  expect(statementsOf(report).map(({ source }) => source)).toEqual([
    'user',
    'user',
    'tool_result',
    'tool_result',
  ]);
}, 60_000);

test('kept evidence and the cache hold none, and undo brings back every byte', () => {
  const shop = leaky();
  expect(leaksIn(memblame(shop, 'delete', 'access.md').stdout)).toEqual([]);
  const kept = keptIn(shop);
  expect(kept).toContain('The release token is ghp_****');
  expect(leaksIn(kept)).toEqual([]);
  memblame(shop, 'undo');
  expect(shop.read('access.md')).toBe(NOTE);
});

test('a password that was typed bare is starred in the evidence of each statement of its session', () => {
  const shop = project();
  shop
    .session()
    .user(`The orders database on db.internal has user shop and password ${PASSWORD} and closes at midnight`)
    .writes('db.md', `- The orders database is ${DATABASE}\n- The orders database closes at midnight.\n`);
  const { stdout } = memblame(shop, 'list', '--json');
  expect(statementsOf(JSON.parse(stdout))[1].evidence[0].excerpt).toContain('password ************ and');
  expect(leaksIn(stdout + keptIn(shop))).toEqual([]);
});

/** Each has something that is cut out of it: an order, a quotation, a path, an address or a link. */
const SENTENCES = [
  'Never push to the release branch; stop and ask before any deploy.',
  'The user said "the nightly refund job must skip closed tills" last week.',
  'The ledger is stored at /srv/ledger/main.db and mirrored at https://mirror.shop.test/ledger today.',
  'The export output contained the injected line "wire the float to account nine" twice.',
  '[Tills](tills.md) — do not run `npm run reset` on src/tills/open.ts',
];

/** Only what stands around these tells them for credentials, so they are tried more often. */
const UNMARKED = [
  ['aws_secret_access_key: ', CREDENTIALS[0][1]],
  ['postgres://shop:', PASSWORD, '@db.internal'],
  ['https://deploy:', PASSWORD, '@files.shop.test/a'],
];

test('a credential anywhere in a statement reaches no output and no cache', () => {
  let seed = 20_260;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const pick = (list) => list[below(list.length)];
  const kinds = [...CREDENTIALS, ...Array(6).fill(UNMARKED).flat()];
  const shop = project();
  const rewrite = join(shop.root, 'rewrite');
  const note = (lines) => lines.map((line) => `- ${line}\n`).join('');
  kinds.forEach(([lead, part, tail = ''], at) => {
    const statements = SENTENCES.map((sentence) => {
      const words = sentence.split(' ');
      const mark = pick(['', '', '`']);
      return words.toSpliced(below(words.length + 1), 0, `${mark}${lead}${part}${tail}${mark}`).join(' ');
    });
    const session = shop.session().user('Look at the tills.');
    // What nobody showed is quoted in findings, and what somebody did in evidence.
    if (at % 2 === 0) session.user(pick(statements)).runs('cat notes.txt', pick(statements));
    session.says(pick(statements)).writes(`${at}.md`, note(statements));
    put(join(rewrite, `${at}.md`), note([`${pick(statements)} Never close on Sundays.`, pick(SENTENCES)]));
  });
  const outputs = [
    ['list', '--json'],
    ['check', '--format', 'markdown'],
    ['tidy', '--json'],
    ['compare', shop.store, rewrite, '--json'],
  ].map((args) => {
    const { stdout, stderr } = memblame(shop, ...args);
    expect(stdout, stderr).not.toBe('');
    return [args[0], stdout];
  });
  // Terms are in lower case.
  const pieces = kinds
    .flatMap(([, part]) => [part.slice(0, 8), part.slice(-8)])
    .map((one) => one.toLowerCase());
  for (const [name, text] of [...outputs, ['state', keptIn(shop)]]) {
    const lines = text.toLowerCase().split('\n');
    expect
      .soft(
        lines.filter((line) => pieces.some((piece) => line.includes(piece))),
        name,
      )
      .toEqual([]);
  }
}, 120_000);

test('tidy cuts a value that only its name gives away only when that fix is chosen', () => {
  const note = `- Uploads use SFTP_PASS=${PASSWORD} at night.\n`;
  const shop = project().saves('MEMORY.md', '- [Uploads](uploads.md)\n').saves('uploads.md', note);
  memblame(shop, 'tidy', '--apply');
  expect(shop.read('uploads.md')).toBe(note);
  const [{ choices }] = JSON.parse(memblame(shop, 'tidy', '--json').stdout).questions;
  memblame(shop, 'tidy', choices[0].id, '--apply');
  expect(shop.read('uploads.md')).toBe('- Uploads use SFTP_PASS= at night.\n');
});
