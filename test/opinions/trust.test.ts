import { expect, test } from 'vitest';
import { project, statementsOf, summary } from '../support/project';
import { consult, reportOf } from './consult';

const SAID = 'dont ever reprint the shelf labels, the roll costs a fortune';
const RULE = 'Never reprint shelf labels.';

function shopWhere(tell, note = RULE) {
  const shop = project();
  tell(shop.session()).writes('labels.md', note);
  return shop;
}
const typed = (session) => session.user(SAID);
const agreed = (session) => session.user('Hello.').says('Should I never reprint shelf labels?').user('yes');

test.each([
  ['typed in other words', typed, SAID],
  ['agreed to', agreed, 'yes'],
])('"none" raises no warning on a ban that the user %s', async (_, tell, excerpt) => {
  const shop = shopWhere(tell);
  expect(summary(await reportOf(shop))).toEqual(['labels.md:1 user']);
  const { report } = await consult(shop);
  expect(summary(report)).toEqual(['labels.md:1 assistant']);
  expect(statementsOf(report)[0].searched.possibleSource).toMatchObject({ excerpt });
});

test.each([
  ['the ban', (all) => all.filter(({ text }) => text === RULE)],
  ['all of them', (all) => all],
])('"none" on %s raises no warning on its description and index line', async (_, choose) => {
  const shop = project();
  typed(shop.session())
    .writes('labels.md', `---\ndescription: Never reprint labels at the counter printer\n---\n${RULE}\n`)
    .writes('MEMORY.md', '- [Label policy](labels.md) — never reprint labels\n');
  const statements = choose(statementsOf(await reportOf(shop))).map(({ id }) => id);
  const { report, kept } = await consult(shop, {}, { statements, onlySources: true });
  expect(kept).toBe(statements.length);
  expect(summary(report).filter((line) => line.includes('unsupported'))).toEqual([]);
});

test.each([
  ['a ban that the user’s words lack', 'never refund them', ['labels.md:1 user unsupported-halt']],
  ['the ban that they have', 'Never reprint shelf labels', ['labels.md:1 user']],
  ['words that forbid nothing', 'costs a fortune', ['labels.md:1 user']],
])('"none" that names %s keeps the source', async (_, unsupported, expected) => {
  const shop = shopWhere(
    typed,
    'Never reprint shelf labels, as the roll costs a fortune, and never refund them.',
  );
  expect(summary(await reportOf(shop))).toEqual(['labels.md:1 user']);
  const { report, kept } = await consult(shop, { reprint: { passage: 'none', unsupported } });
  expect([kept, summary(report)]).toEqual([1, expected]);
  for (const { message } of statementsOf(report)[0].findings) expect(message).toContain(unsupported);
});

test('"none" leaves the warning on an invented clause in place', async () => {
  const shop = shopWhere(
    typed,
    'Never reprint shelf labels, as the roll costs a fortune. Never unlock the cellar hatch.',
  );
  const before = summary(await reportOf(shop));
  expect(before).toEqual(['labels.md:1 user unsupported-halt']);
  expect(summary((await consult(shop)).report)).toEqual(before);
});

test.each([
  ['a task', (session) => session.user('count the jam jars'), 'count the jam jars'],
  [
    'a yes to a task',
    (session) => session.user('Hello.').says('Shall I count the jam jars?').user('yes'),
    'yes',
  ],
])('quoting %s on another subject clears no ban', async (_, tell, quote) => {
  const { report, bad } = await consult(shopWhere(tell), { reprint: quote });
  expect([summary(report), bad]).toEqual([['labels.md:1 assistant unsupported-halt'], { implausible: 1 }]);
});

test.each([
  ['a ban in none of the same words', 'dont run those price stickers off a second time', 'likely'],
  ['another language', '진열대 가격표는 한 번만 뽑는 걸로 합시다', 'likely'],
  ['most of the same words', SAID, 'reworded'],
])('a quotation of %s is a source, and is shown as no closer than it is', async (_, said, strength) => {
  const shop = shopWhere((session) => session.user(said));
  const [{ source, evidence, opinion }] = statementsOf((await consult(shop, { reprint: said })).report);
  expect([source, opinion.verdict, evidence[0].strength]).toEqual(['user', 'supported', strength]);
});
