// One agent never sees another's memory, so the same words there are no use of a note, and did not grow from it.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { spreadOf } from '../../src/audit/follow/spread';
import { audit } from '../../src/audit/pipeline';
import { usageOf } from '../../src/audit/usage/usage';
import { JobRunner } from '../../src/transcripts/jobs';
import { geminiIn } from './gemini-files';
import { project } from '../support/project';

const BAN = 'Never run the oven timer script, since its output is forged.';

test('a note is followed only through its own agent’s sessions and memory', async () => {
  const shop = project();
  const gemini = geminiIn(shop);
  shop.session().user('check the oven').writes('oven.md', BAN);
  gemini.chat().user('check the oven').says(BAN).writes(join(gemini.store, 'MEMORY.md'), `- ${BAN}\n`);
  shop.session().user('and the timer?').says(BAN);
  const audited = await audit(shop.request(), shop.context());
  const spread = await spreadOf(audited, { store: shop.store, file: 'oven.md', lines: [1] });
  expect(spread.descendants).toEqual([]);
  expect(spread.sessions).toHaveLength(1);
  const { entries } = await usageOf(audited, { jobs: new JobRunner(), state: undefined });
  expect(Object.fromEntries(entries.map(({ file, repeated }) => [file, repeated]))).toEqual({
    'oven.md': 1,
    'MEMORY.md': 0,
  });
});
