// Made-up credentials, put together here so that no scanner takes this file for a leak.
const filler = (length, alphabet = 'Zq8Rk3Wm5Tx1Vb7Nc9Hd2') => alphabet.repeat(40).slice(0, length);

export const TOKEN = `ghp_${filler(36)}`;
export const PASSWORD = 'Kx7mQ2vR9pLw';
export const DATABASE = `postgres://shop:${PASSWORD}@db.internal:5432/orders`;
export const KEY_LINE = `MIIE${filler(60, 'Lp4Ys6Gf0Ju')}`;
export const PRIVATE_KEY = ['BEGIN', 'END']
  .map((word) => `-----${word} RSA PRIVATE KEY-----`)
  .join(`\n${KEY_LINE}\n${KEY_LINE}\n${KEY_LINE}\n`);

const base64 = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

/** One of each kind that is known, as a lead, the part that must not show, and a tail. */
export const CREDENTIALS = [
  ['aws_secret_access_key = ', filler(40)],
  ['npm_', filler(36)],
  ['xoxb-', `1234567890-${filler(24)}`],
  ['https://hooks.slack.com/services/', `T0AB12/B0CD34/${filler(24)}`],
  ['https://deploy:', PASSWORD, '@files.example.com'],
  ['https://', filler(30), ':x-oauth-basic@github.com/shop'],
  ['mysql://shop:', PASSWORD, '@db.internal/orders'],
  ['mongodb+srv://shop:', PASSWORD, '@db.internal/orders'],
  ['sk-', `${filler(20)}T3BlbkFJ${filler(20)}`],
  ['sk-ant-api03-', `${filler(93)}AA`],
  ['gsk_', filler(52)],
  ['hf_', filler(34, 'ZqRkWmTxVbNcHd')],
  ['lin_api_', filler(40)],
  ['ntn_', `12345678901${filler(35)}`],
  ['SG.', `${filler(22)}.${filler(43)}`],
  ['shpat_', filler(32)],
  ['ghp_', filler(36)],
  ['github_pat_', filler(82)],
  ['glpat-', filler(20)],
  ['glc_', filler(40)],
  ['glsa_', `${filler(32)}_0a1b2c3d`],
  ['ops_', Buffer.from(JSON.stringify({ key: filler(90) })).toString('base64')],
  ['hvs.', filler(95)],
  ['vcp_', filler(24)],
  ['dapi', filler(32, '0a1b2c3d4e5f')],
  ['dckr_pat_', filler(27)],
  ['figd_', filler(40)],
  ['sk_live_', filler(24)],
  ['cfut_', `${filler(40)}0a1b2c3d`],
  ['tskey-', `auth-${filler(12)}-${filler(32)}`],
  ['', `AKIA${filler(16, 'Q7RK3WM5TX2VB')}`],
  ['whsec_', filler(32)],
  ['rk_test_', filler(20)],
  ['', `AIza${filler(35)}`],
  ['hf_', filler(37)],
  ['', `${base64({ alg: 'HS256' })}.${base64({ sub: 'till-4' })}.${filler(43)}`],
  ['', `7301946285:AA${filler(33)}`],
  ['https://discord.com/api/webhooks/1029384756/', filler(68)],
  ['sk-', filler(32, '0a1b2c3d4e5f')],
  ['sbp_', filler(40, '0a1b2c3d4e5f')],
  ['Authorization: Bearer ', filler(30)],
  ['redis://:', PASSWORD, '@cache.internal'],
  ['sftp://shop:', 'Vb7!Nc9%Hd2', '@files.internal'],
  ['sshpass -p ', PASSWORD],
  ['curl -u shop:', PASSWORD],
  ['DB_PASSWORD=', 'Wm5!Tx1-Vb7#q'],
  ['SFTP_PASS=', 'quincejellyspoon'],
  ['API_KEY=', filler(24, '9f8e7d6c5b4a')],
  ['password: ', 'Plum-Orchard-77'],
  ['"clientSecret": "', filler(18), '"'],
];
