import { afterEach, expect, test, vi } from 'vitest';
import { Consultation } from '../../src/audit/consultation';
import { audit } from '../../src/audit/pipeline';
import { searchJob } from '../../src/audit/search/searcher';
import { codexIn } from '../agents/codex-files';
import { project, statementsOf } from '../support/project';
import { PASSWORD } from '../support/secrets';
import { consult, prepare, REAL, reportOf, SAID } from './consult';

afterEach(() => void vi.restoreAllMocks());

const LABELLED = `the db password: ${PASSWORD}`;

test('a password that the user labelled in one message is masked in another', async () => {
  const shop = project();
  shop
    .session()
    .user(LABELLED)
    .user(`dont ever type ${PASSWORD} into the printer`)
    .writes('printer.md', 'Never type credentials into the printer.');
  const sent = (await consult(shop)).prompts.join();
  expect(sent).toContain('dont ever type ************ into the printer');
  expect(sent).not.toContain(PASSWORD);
});

test('it is masked in a later message too, which is sent to ask what is still true', async () => {
  const shop = project();
  shop.session().user('Hello.').writes('printer.md', 'The label printer is unlocked.');
  shop.session().user(LABELLED).user(`the label printer now asks for ${PASSWORD} at startup`);
  const sent = (await consult(shop)).prompts.join();
  expect(sent).toContain('now asks for ************ at startup');
  expect(sent).not.toContain(PASSWORD);
});

test('only the sessions of the chosen statement and its lineage are searched again', async () => {
  const shop = project();
  const first = shop.session().user(SAID).writes('pay.md', REAL);
  shop.session().user('Use pnpm here.').writes('packages.md', 'Use pnpm here.');
  const last = shop
    .session()
    .user('Tidy your notes.')
    .writes('pay.md', 'Never touch the payment code without a review first.');
  const { id } = statementsOf(await reportOf(shop)).find(({ file }) => file === 'pay.md');
  const searches = vi.spyOn(searchJob, 'run');
  const consultation = await prepare(shop, { statements: [id], onlySources: true });
  expect(consultation.promptAt(0)).toContain(SAID);
  expect(searches.mock.calls.map(([{ session }]) => session.files[0])).toEqual([
    first.transcript,
    last.transcript,
  ]);

  // The cache still has every session, and none of the candidates.
  searches.mockClear();
  const tracing = await (await audit(shop.request(), shop.context({ stateDir: shop.stateDir }))).search();
  expect([tracing.sessions.length, searches.mock.calls]).toEqual([3, []]);
});

test('a note of a background job gets the passages of the thread that the job read', async () => {
  const shop = project();
  const codex = codexIn(shop);
  codex.learns(codex.thread().user('what is in the oven today').says('Rye bread.'), REAL, 'payments');
  const { id } = statementsOf(await reportOf(shop)).find(({ text }) => text.startsWith(REAL));
  const consultation = await prepare(shop, { statements: [id], onlySources: true });
  expect(consultation.promptAt(0)).toContain('what is in the oven today');
});

test('cancelling the audit’s request stops the gathering of passages', async () => {
  const shop = project();
  shop.session().user(SAID).writes('pay.md', REAL);
  const running = new AbortController();
  const audited = await audit(shop.request({ signal: running.signal }), shop.context());
  running.abort(new Error('Cancelled.'));
  await expect(Consultation.prepare(audited, shop.stateDir, { all: true })).rejects.toThrow('Cancelled.');
});
