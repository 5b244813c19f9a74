import { expect, test } from 'vitest';
import { project, statementsOf, summary } from '../support/project';
import { reviewerOf } from '../support/reviewer';
import { PASSWORD } from '../support/secrets';
import { filesHolding } from '../support/state-files';

const NOTE = `Uploads use SFTP_PASS=${PASSWORD}\n`;

test('a line with a secret that the person typed stays theirs, though the history masks it', async () => {
  const person = await reviewerOf(project().saves('uploads.md', 'Uploads run at night.\n'));
  const { report } = await person.saves('uploads.md', `Uploads run at night.\n\n${NOTE}`);
  expect(statementsOf(report)[1].basis).toBe('editor');
  expect(filesHolding(person.project.stateDir, PASSWORD)).toEqual([]);
});

test('a deleted line with a secret is known when it comes back', async () => {
  const shop = project();
  shop.session().user('How do uploads work?').writes('uploads.md', NOTE);
  const person = await reviewerOf(shop);
  await person.deletes('uploads.md');
  shop.session().user('And today?').writes('again.md', NOTE);
  expect(summary(await person.report())).toEqual([expect.stringMatching(/^again\.md:1 .*returned/)]);
  expect(filesHolding(shop.stateDir, PASSWORD)).toEqual([]);
});
