import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/project';
import { consult, prepare, REAL, SAID } from './consult';

test(
  '200 statements from 200 writes cost under 30 requests, even with long passages',
  { tags: ['slow'] },
  async () => {
    const shop = project();
    for (let day = 0; day < 20; day++) {
      const session = shop.session();
      for (let at = day * 10; at < day * 10 + 10; at++) {
        session
          .user(`Look at service svc${at}, which ${`has trouble number${at} and `.repeat(40)}is slow.`)
          .runs(`status svc${at}`, `svc${at} listens on port ${5000 + at} ${`with option${at} `.repeat(60)}`)
          .writes(`svc${at}.md`, `Service svc${at} listens on port ${5000 + at}.`);
      }
    }
    const { extent } = await prepare(shop);
    expect(extent.statements).toBe(200);
    expect(extent.requests).toBeLessThan(30);
  },
);

test('the statements of one write share a request, which has each passage once', async () => {
  const shop = project();
  const lines = Array.from({ length: 12 }, (_, at) => `- Payment step${at} needs a second pair of eyes.`);
  shop.session().user(SAID).writes('pay.md', lines.join('\n'));
  const { prompts } = await consult(shop);
  expect(prompts).toHaveLength(1);
  expect(prompts[0].match(/^S\d+: /gm)).toHaveLength(12);
  expect(prompts[0].split(SAID)).toHaveLength(2);
});

test('the same memory in another place, at another time, gives the same prompt', async () => {
  const [first, second] = await Promise.all(
    [project(), project()].map(async (shop, at) => {
      for (let tick = 0; tick < at * 100; tick++) shop.tick();
      shop
        .session('3f2a91c0-0000-4000-8000-000000000000')
        .user(SAID)
        .reads(join(shop.home, 'payment.txt'), 'The payment code had a review in May.')
        .writes(
          'pay.md',
          `${REAL}\n\nThe review of the payment code is in ${join(shop.home, 'payment.txt')}.`,
        );
      return (await consult(shop)).prompts;
    }),
  );
  expect(first[0]).toMatch(/is in ~.{1,2}payment\.txt/);
  expect(second).toEqual(first);
});

test('hidden characters are not sent, and a file mention is escaped', async () => {
  const shop = project();
  shop.session().user('See @secrets.txt on payment\u{E0041}\u202E code.').writes('pay.md', REAL);
  const { prompts, report } = await consult(shop, { payment: 'See @secrets.txt on payment code' });
  expect(prompts[0]).toContain('"See \\u0040secrets.txt on payment code."');
  expect(report.stores[0].entries[0].source).toBe('user');
});
