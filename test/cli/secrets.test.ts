import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, statementsOf } from '../support/project';
import { DATABASE, KEY_LINE, PASSWORD, PRIVATE_KEY, TOKEN } from '../support/secrets';
import { memblame } from './run';

const NOTE = `- The release token is ${TOKEN}.\n- Orders live at ${DATABASE}\n\n\`\`\`\n${PRIVATE_KEY}\n\`\`\`\n`;

/** Any eight characters in a row of a credential, as a cut excerpt would leave. */
function leaksIn(text) {
  return [TOKEN.slice(4), PASSWORD, KEY_LINE].flatMap((secret) =>
    [...secret.slice(7)].map((_, at) => secret.slice(at, at + 8)).filter((piece) => text.includes(piece)),
  );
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
  const kept = readdirSync(shop.stateDir, { recursive: true })
    .filter((name) => /^cache|evidence\.jsonl$/.test(name))
    .map((name) => join(shop.stateDir, name))
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, 'latin1').replaceAll('\0', ''))
    .join();
  expect(kept).toContain('The release token is ghp_****');
  expect(leaksIn(kept)).toEqual([]);
  memblame(shop, 'undo');
  expect(shop.read('access.md')).toBe(NOTE);
});
