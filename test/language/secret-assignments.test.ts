import { expect, test } from 'vitest';
import { masked, maskedJson, secretsIn } from '../../src/language/secrets';
import { PASSWORD, TOKEN } from '../support/secrets';

const HEX = '9f8e7d6c5b4a'.repeat(2);

test.each([
  ['DB_PASSWORD=§', 'swordfish'],
  ['export SFTP_PASS=§ && ./upload', 'hunter2'],
  ['Use `SFTP_PASS=§`, then stop.', 'p@ss(w0rd'],
  ['Log in with DB_PASSWORD=§.', '$3cret!'],
  ['PGPASSWORD=§ psql', 'Winter.2031'],
  ['MYSQL_PWD="§"', 'correct horse battery'],
  ['PASS=§', PASSWORD],
  ['API_KEY=§', 'abcdefghijkl'],
  ['API_KEY = §', HEX],
  ['SECRET_KEY_BASE: §', HEX],
  ['SLACK_TOKEN=§', 'a1b2c3d4e5'],
  ['MAPS_KEY=§', HEX],
  ['password: §', 'swordfish'],
  ['password: §\r\nuser: shop', 'swordfish'],
  ['Its password: §, and never share it', 'hunter2'],
  ['Password: §', '48151623'],
  ['- **Password:** §', 'Tr0ub4dor&3'],
  ['- **Password**: `§`', PASSWORD],
  ['- API key: §', HEX],
  ['| Password | § |', PASSWORD],
  ['The password is § for now', PASSWORD],
  ['user shop and password § and no more', PASSWORD],
  ['{"apiKey": "§", "retries": 3}', 'abcdefghijkl'],
  ["dbPass = '§';", 'swordfish'],
  ['mysql --password=§ orders', 'swordfish'],
  ['https://shop.test/feed?access_token=§&page=2', HEX],
  ['Server=db;Pwd=§;Database=orders', PASSWORD],
  ['x-api-key: §', HEX],
  ['パスワードは§です', PASSWORD],
  ['비밀번호: §', PASSWORD],
  ['数据库密码：§，不要外传', PASSWORD],
])('masks the value in %j', (around, value) => {
  const [text, shown] = [value, value.replace(/\S/g, '*')].map((one) => around.replace('§', () => one));
  expect(masked(text)).toBe(shown);
  expect(JSON.parse(maskedJson(text))).toBe(shown);
  expect(masked(JSON.stringify(text))).toBe(JSON.stringify(shown));
  expect(secretsIn(shown)).toEqual([]);
});

test.each([
  'password: required',
  'Password: hashed with argon2id',
  'password: argon2id',
  'The password is base64-encoded, and the token is 256-bit.',
  'Password: 12+ characters',
  'Forgot password: click the link',
  'API_KEY=$API_KEY',
  'API_KEY="${API_KEY:-}"',
  'DB_PASSWORD=$(pass show db)',
  'set DB_PASSWORD=%DB_PASSWORD%',
  'API_KEY=<your key>',
  'API_KEY=your_api_key_here',
  'API_KEY=sk-...',
  'API_KEY=xxxxxxxxxxxx',
  'API_KEY=\nREGION=eu-west-1',
  '`API_KEY=` must be set',
  '`API_KEY`: needed for the nightly import',
  'GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}',
  'PGPASSWORD=postgres psql',
  'DB_PASSWORD_FILE=/run/secrets/db1',
  'PRIVATE_KEY=~/.ssh/id_ed25519',
  'PWD=/srv/shop2',
  'PASS=12 FAIL=0',
  'PASS: test_refund_2',
  'All tests pass: 1204/1204',
  'render_pass: shadows',
  'RENDER_PASS=true',
  'SORT_KEY=created_at',
  'CACHE_KEY=orders:2031',
  `PUBLIC_KEY=${HEX}`,
  'MAX_TOKENS=100000',
  'token: ERC20',
  'fn login(email: &str, password: &str)',
  'password: string;',
  'password: Option<String>',
  'password: SecretStr',
  'self.password = plaintext',
  'connect(password=settings.db_password)',
  'password = hash_sha256(salt)',
  'apiKey: process.env.S3_API_KEY,',
  'api_key: System.get_env("MAIL_KEY")',
  '"password": "Enter your password"',
  'use password::{Argon2Hasher};',
  'if (password == other1234) return;',
  'The password check is in auth2/login.ts:120',
  'password: see docs/setup2.md',
  'Send a Bearer token-authentication header.',
  'sk-learn-compatible-pipeline-steps and hf_hub_download',
  'aws_account_id = 123456789012',
  'http://localhost:3000/@scope/name',
])('leaves %j alone', (text) => {
  expect(secretsIn(text)).toEqual([]);
});

test('a token of a known service keeps its kind and its prefix under any name', () => {
  expect(secretsIn(`API_KEY=${TOKEN}`)).toMatchObject([{ kind: 'github' }]);
  expect(masked(`API_KEY=${TOKEN}`)).toBe(`API_KEY=ghp_${'*'.repeat(36)}`);
});
