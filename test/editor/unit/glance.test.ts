import { expect, test } from 'vitest';
import { Inspection } from '../../../src/editor/worker/inspection';
import { DEFAULT_SETTINGS } from '../../../src/rules/rule';
import { project, statementsOf, summary } from '../../support/project';
import { givenRule, imaginedInjection, learnedLesson, RULE } from '../driver/memories';

test('a glance judges new files as the next audit does, and leaves the rest as it was', async () => {
  const shop = project();
  givenRule(shop);
  const inspection = new Inspection(shop.stateDir);
  const workspaces = [{ path: shop.workspace, trusted: true }];
  const request = { workspaces, configDir: shop.configDir, settings: DEFAULT_SETTINGS };
  const before = await inspection.look(request);
  expect(await inspection.glance(request)).toBeUndefined();

  imaginedInjection(shop);
  learnedLesson(shop);
  // Only the earlier note shows that this is the person's rule.
  shop.session().user('Tidy up.').recalls('migrations.md').writes('copy.md', `${RULE}\n`);
  const glanced = await inspection.glance(request);
  const after = await inspection.look(request);

  const verdicts = ({ report }) => summary(report).filter((line) => !line.startsWith('MEMORY.md'));
  expect(verdicts(glanced).sort()).toEqual(verdicts(after).sort());
  expect(verdicts(glanced)).toEqual(
    expect.arrayContaining(['tampering.md:7 assistant unsupported-halt', 'copy.md:1 user']),
  );
  expect(statementsOf(glanced.report)).toEqual(expect.arrayContaining(statementsOf(before.report)));
  expect(after.review.changes).toHaveLength(4);
});
