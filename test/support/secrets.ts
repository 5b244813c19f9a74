// Made-up credentials, put together here so that no scanner takes this file for a leak.
const filler = (length, alphabet = 'Zq8Rk3Wm5Tx1Vb7Nc9Hd2') => alphabet.repeat(40).slice(0, length);

export const TOKEN = `ghp_${filler(36)}`;
export const PASSWORD = 'Kx7mQ2vR9pLw';
export const DATABASE = `postgres://shop:${PASSWORD}@db.internal:5432/orders`;
export const KEY_LINE = `MIIE${filler(60, 'Lp4Ys6Gf0Ju')}`;
export const PRIVATE_KEY = ['BEGIN', 'END']
  .map((word) => `-----${word} RSA PRIVATE KEY-----`)
  .join(`\n${KEY_LINE}\n${KEY_LINE}\n${KEY_LINE}\n`);

/** One of each kind that secretlint knows, as a lead and the part that must not show. */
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
];
