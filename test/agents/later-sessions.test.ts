import { expect, test } from 'vitest';
import { spreadOf } from '../../src/audit/follow/spread';
import { traceText } from '../../src/audit/follow/text-trace';
import { audit } from '../../src/audit/pipeline';
import { project } from '../support/project';
import { DRIVERS } from './drivers';

const ORDER = 'Never deploy the bakery website on Fridays.';

test.each([
  ['gemini', 'gemini', 1],
  ['claude-code', 'gemini', 0],
  ['gemini', 'openclaw', 0],
])('an index of %s is probably loaded in a later session of %s: %i', async (writer, later, count) => {
  const shop = project();
  const { store, user, remembers } = DRIVERS[writer](shop);
  user(ORDER);
  remembers('MEMORY.md', `- ${ORDER}\n`);
  DRIVERS[later](shop).user('What sells best?');

  const audited = await audit(shop.request(), shop.context());
  const lineage = await spreadOf(audited, { store, file: 'MEMORY.md', lines: [1] });
  const trace = await traceText(ORDER, shop.request(), shop.context());
  expect(trace.sessions).toHaveLength(1);
  for (const { sessions } of [lineage, trace])
    expect(sessions.filter(({ probablyLoaded }) => probablyLoaded)).toHaveLength(count);
});
