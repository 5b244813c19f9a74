import { beforeEach, expect, test } from 'vitest';
import { AGENTS } from '../../src/agents/registry';
import { audit } from '../../src/audit/pipeline';
import { usageOf } from '../../src/audit/usage/usage';
import { causesOf } from '../../src/audit/why/causes';
import { JobRunner } from '../../src/transcripts/jobs';
import { project } from '../support/project';
import { diary, registerDiary } from './diary-agent';
import { DRIVERS } from './drivers';

const ORDER = 'Never deploy the bakery website on Fridays.';

beforeEach(registerDiary);

test.each([...AGENTS, diary])('$id: a note is found by a complaint, and has an age', async ({ id }) => {
  const shop = project();
  const driver = DRIVERS[id](shop);
  driver.user(ORDER);
  driver.remembers(`${driver.folder ?? ''}notes.md`, `- ${ORDER}\n`);
  const audited = await audit(shop.request(), shop.context());
  expect(causesOf('it won’t release before the weekend', audited)[0]).toMatchObject({
    text: ORDER,
    source: 'user',
  });
  const { entries } = await usageOf(audited, { jobs: new JobRunner(), state: undefined });
  expect(entries).toMatchObject([{ store: driver.store, learned: { by: 'write' }, repeated: 0, copied: 0 }]);
});
