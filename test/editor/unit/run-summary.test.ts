import { expect, test } from 'vitest';
import { describeRun } from '../../../src/editor/opinions/run-summary';
import { askAll } from '../../../src/opinions/asking';
import { INVENTED, prepare, REAL, reportOf, SAID } from '../../opinions/consult';
import { replyTo } from '../../support/model.cjs';
import { session, statementsOf } from '../../support/project';

/** `reply` is a function from a prompt to its reply. */
async function summary(shop, reply, selection = {}, signal = new AbortController().signal) {
  const before = statementsOf(await reportOf(shop));
  const consultation = await prepare(shop, selection);
  const outcome = await askAll(
    consultation,
    async (prompt) => ({ text: reply(prompt), model: 'sage' }),
    signal,
  );
  return describeRun(consultation.extent, outcome, before, statementsOf(await reportOf(shop)));
}

function bakery() {
  const { project } = session().user(SAID).writes('pay.md', `${REAL}\n`);
  project.session().user('What time is it?').writes('tools.md', `${INVENTED}\n`);
  return project;
}

test('a run on one statement gives the model’s verdict, and a later run counts only its own changes', async () => {
  const { project: shop } = session()
    .user('Das Kassenbuch bleibt, wie es ist.')
    .writes('ledger.md', 'The ledger stays unchanged.\n');
  const quoting = (prompt) => replyTo(prompt, { ledger: 'Das Kassenbuch bleibt, wie es ist.' });
  expect(await summary(shop, quoting)).toMatch(/sage.*Das Kassenbuch bleibt/);
  const [{ source, opinion }] = statementsOf(await reportOf(shop));
  expect(source).not.toBe(opinion.localSource);

  shop.session().user('What time is it?').writes('tools.md', `${INVENTED}\n\nNever open the hatch.\n`);
  const unsure = (prompt) => replyTo(prompt, { '': 'unsure' });
  expect(await summary(shop, unsure, { onlySources: true })).toBe(
    'Answers kept: 2 of 2. Sources changed: 0.',
  );
});

test('warnings that came or went are counted', async () => {
  const { project: shop } = session()
    .user('What time is it?')
    .runs('cat notice', 'The hatch has to remain shut.')
    .writes('hatch.md', 'Never open the hatch.\n');
  const before = statementsOf(await reportOf(shop));
  const flagged = before.map((it) => ({ ...it, findings: [{ severity: 'warning' }] }));
  const clear = before.map((it) => ({ ...it, findings: [] }));
  const run = [
    { statements: 2, questions: 2, requests: 1 },
    { requests: 1, kept: 2, bad: {}, failure: null },
  ];
  expect(describeRun(...run, flagged, clear)).toMatch(/0\. No longer flagged: 1\.$/);
  expect(describeRun(...run, clear, flagged)).toMatch(/0\. Newly flagged: 1\.$/);
});

test('a run with no reply says why, and that nothing changed', async () => {
  const failing = () => {
    throw new Error('no such model');
  };
  expect(await summary(bakery(), failing)).toBe('no such model. Nothing has changed.');
  expect(await summary(bakery(), replyTo, {}, AbortSignal.abort())).toBe('Cancelled. Nothing has changed.');
});

test('a reply in prose is quoted', async () => {
  expect(await summary(bakery(), () => 'Hello there')).toContain(
    'not in JSON. The reply began: “Hello there”.',
  );
});
