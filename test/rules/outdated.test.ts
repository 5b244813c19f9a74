import { appendFileSync, chmodSync, existsSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { git } from '../../src/audit/git';
import { audit } from '../../src/audit/pipeline';
import { applyPlan } from '../../src/edits/apply';
import { inEnglish } from '../../src/language/translatable';
import { planTidy } from '../../src/proposals/tidy/plan';
import { proposeTidy } from '../../src/proposals/tidy/propose';
import { project, statementsOf } from '../support/project';
import { commit, gitIn } from '../support/repository';
import { put } from '../support/session';

const RULES = ['stale', 'conflict', 'duplicate', 'superseded'];

function findingsOf(report) {
  return statementsOf(report).flatMap(({ file, line, findings }) =>
    findings.filter(({ rule }) => RULES.includes(rule)).map((one) => ({ ...one, at: `${file}:${line}` })),
  );
}
const findingsIn = async (shop, ...args) => findingsOf(await shop.audit(...args));
const flagged = async (shop, ...args) =>
  (await findingsIn(shop, ...args)).map(({ at, rule }) => `${at} ${rule}`);

/** Applies the fix or answer with this title, and returns the proposal. */
async function choose(shop, title) {
  const { stores } = await shop.audit();
  const proposal = proposeTidy(stores);
  const all = [...proposal.fixes, ...proposal.questions.flatMap(({ choices }) => choices)];
  expect(all.map((fix) => inEnglish(fix.title))).toContain(title);
  await applyPlan(
    planTidy(
      all.filter((fix) => inEnglish(fix.title) === title),
      stores,
    ),
    shop.stateDir,
  );
  return proposal;
}

const BODY = Array.from({ length: 30 }, (_, at) => `export const rate${at} = ${at};\n`).join('');

/** A shop whose code has been reworked once. */
function reworked() {
  const shop = project();
  commit(shop.workspace, 'Start', {
    'src/coupons.ts': 'export class CouponBook {\n}\n',
    'src/tax.ts': BODY,
    'src/pay/card.ts': 'card\n',
    'src/pay/cash.ts': 'cash\n',
    'src/cart.ts':
      "import { useMemo } from 'react';\n\nexport function sumCart(cart) {\n  return useMemo(cart);\n}\n",
    'gen/api.ts': 'generated\n',
    'test/data/prices.dat': 'sample\n',
    'package.json': '{\n  "scripts": {\n    "seed-db": "node seed.js"\n  }\n}\n',
  });
  const id = commit(shop.workspace, 'Rework the till', {
    'src/coupons.ts': null,
    'src/tax.ts': null,
    'src/money/vat.ts': `${BODY}// edited\n`,
    'src/pay': null,
    'src/tender/card.ts': 'card\n',
    'src/tender/cash.ts': 'cash\n',
    'src/cart.ts': '// CouponBook is no more.\n\nexport function totalCart(cart) {\n  return cart;\n}\n',
    'src/limits.ts': 'export const MAX_ITEMS = 50;\nexport const WAIT_MS = 30000;\nlet retryCount = 0;\n',
    gen: null,
    test: null,
    '.gitignore': 'gen/\n',
    'README.md': 'See CouponBook.\n',
    'package.json':
      '{\n  "version": "2.1.0",\n  "dependencies": {\n    "react": "^19.0.1",\n    "next": "15.2.0"\n  }\n}\n',
  });
  return { shop, id };
}

describe('stale, against the code', () => {
  const OUTDATED = [
    ['Coupons are in `src/coupons.ts`.', 'commit'],
    ['| coupons.ts | 90% |', 'commit'],
    ['`CouponBook` holds the vouchers.', 'commit'],
    ['Fill the tables with `npm run seed-db`.', 'commit'],
    ['할인 코드는 `src/coupons.ts` 에 있다.', 'commit'],
    ['A basket holds `MAX_ITEMS = 20`.', 'code'],
    ['The front end is React 18, with hooks.', 'code'],
    ['Current version: 1.4.0', 'code'],
    ['`src/money/vat.ts` (~400 lines) has the rates.', 'code'],
  ];
  const LOOK_ALIKES = [
    'The bank’s client is in `lib/bank.ts`, and has `BankSession`.',
    '`CouponBook` was removed in the rework.',
    'There is no `src/coupons.ts`.',
    '`sumCart` → `totalCart`',
    '~~Coupons are in `src/coupons.ts`.~~',
    'Wrap slow sums in `useMemo`.',
    'The till loads `prices.dat` from its memory card.',
    '`MAX_ITEMS = 0` → an empty basket.',
    'The build writes `gen/api.ts`.',
    'Cards are in `tender/card.ts`.',
    '`MAX_ITEMS` is 50, `WAIT_MS` is 30 seconds, and `retryCount = 3` stops the loop.',
    'It needs React 18+, and has run on react 19.1.',
    'A bug in next 14.1 breaks the build. Do the next 12 steps.',
    '**Why:** `CouponBook` leaks memory.',
  ];

  test('each finding has its proof, and what only looks outdated has none', async () => {
    const { shop } = reworked();
    OUTDATED.forEach(([text], at) => shop.saves(`old-${at}.md`, `${text}\n`));
    LOOK_ALIKES.forEach((text, at) => shop.saves(`fine-${at}.md`, `${text}\n`));
    shop.saves('log.md', '**Deleted:**\n- `src/coupons.ts`\n');
    const found = await findingsIn(shop);
    expect(found.map(({ at, rule, proof }) => `${at} ${rule} ${proof.kind}`)).toEqual(
      OUTDATED.map(([, kind], at) => `old-${at}.md:1 stale ${kind}`),
    );
  });

  test('the proof names the commit or the line', async () => {
    const { shop, id } = reworked();
    const [name, value] = await findingsIn(shop.saves('a.md', '- Use `CouponBook`.\n- `MAX_ITEMS` is 20.\n'));
    expect(name.proof).toMatchObject({ id, subject: 'Rework the till', path: 'src/coupons.ts' });
    expect(name.message).toContain(`commit ${id.slice(0, 7)} (2025-03-04, “Rework the till”)`);
    expect(value.proof).toMatchObject({ path: join(shop.workspace, 'src/limits.ts'), line: 1 });
  });

  test('a note that was written after the removal is left alone', async () => {
    const { shop } = reworked();
    shop.session().writes('a.md', 'Coupons are in `src/coupons.ts`.\n');
    expect(await flagged(shop)).toEqual([]);
  });

  test('later audits follow new commits and uncommitted work', async () => {
    const { shop } = reworked();
    shop.saves('a.md', '- Use `CouponBook`.\n- Use `totalCart`.\n');
    const again = () => flagged(shop, {}, shop.context({ stateDir: shop.stateDir }));
    expect(await again()).toEqual(['a.md:1 stale']);
    put(join(shop.workspace, 'src/new.ts'), 'class CouponBook {}\n');
    rmSync(join(shop.workspace, 'src/cart.ts'));
    expect(await again()).toEqual([]);
    commit(shop.workspace, 'Drop the cart', {});
    expect(await again()).toEqual(['a.md:2 stale']);
  });

  test('a deferred audit runs no git, and the next one has what was gathered since', async () => {
    const { shop } = reworked();
    const [request, context] = [
      shop.saves('a.md', 'Use `CouponBook`.\n').request({ defersProofs: true }),
      shop.context(),
    ];
    const first = await audit(request, context);
    expect(findingsOf(first.report)).toEqual([]);
    expect(await first.gatherProofs()).toBe(true);
    const second = await audit(request, context);
    expect(findingsOf(second.report)).toHaveLength(1);
    expect(await second.gatherProofs()).toBe(false);
  });

  test('Keep quiets it, and an untrusted workspace is not searched', async () => {
    const { shop } = reworked();
    const [{ id }] = statementsOf(await shop.saves('a.md', 'Use `CouponBook`.\n').audit());
    expect(findingsOf(await shop.auditKeeping([id]))).toEqual([]);
    expect(await flagged(shop, { workspaces: [{ path: shop.workspace, trusted: false }] })).toEqual([]);
  });

  test('a fix follows the renames of a file, a folder and a function, and keeps every other byte', async () => {
    const { shop } = reworked();
    shop.saves(
      'a.md',
      '\uFEFF- Café: `src/tax.ts`, `src/pay/` and\r\n  `sumCart()` do the sums.\r\n- Other.\r\n',
    );
    const { fixes } = await choose(shop, 'Follow the rename to src/money/vat.ts, src/tender/, totalCart');
    expect(fixes).toHaveLength(1);
    expect(shop.read('a.md')).toBe(
      '\uFEFF- Café: `src/money/vat.ts`, `src/tender/` and\r\n  `totalCart()` do the sums.\r\n- Other.\r\n',
    );
    expect(await flagged(shop)).toEqual([]);
  });

  test('taking the code’s value, and deleting, are only asked', async () => {
    const { shop } = reworked();
    shop.saves('a.md', '- `MAX_ITEMS` is 20, for 20 tills.\n- Use `CouponBook`.\n');
    expect((await choose(shop, 'Change 20 to 50')).fixes).toEqual([]);
    await choose(shop, 'Delete a.md:2');
    expect(shop.read('a.md')).toBe('- `MAX_ITEMS` is 50, for 20 tills.\n');
  });

  test.skipIf(process.platform === 'win32')(
    'no program that the repository’s config names is run',
    async () => {
      const { shop } = reworked();
      const [program, mark] = [join(shop.root, 'program'), join(shop.root, 'ran')];
      put(program, `#!/bin/sh\necho "$@" >> '${mark}'\nexit 1\n`);
      chmodSync(program, 0o755);
      put(join(shop.workspace, '.gitattributes'), '* diff=own filter=own\n');
      const blob = gitIn(shop.workspace, 'rev-parse', 'HEAD~:src/pay/card.ts');
      const lost = gitIn(shop.workspace, 'rev-parse', 'HEAD~:src/tax.ts');
      const keys =
        'core.fsmonitor core.pager diff.external diff.own.command diff.own.textconv filter.own.clean gpg.program remote.origin.uploadpack';
      for (const key of keys.split(' ')) gitIn(shop.workspace, 'config', key, program);
      appendFileSync(
        join(shop.workspace, '.git/config'),
        `[remote "origin"]\nurl = ${shop.root}\npromisor = true\n[protocol "file"]\nallow = always\n`,
      );
      shop.saves('a.md', '- Use `CouponBook`.\n- See `src/tax.ts`.\n');
      expect(await flagged(shop)).toEqual(['a.md:1 stale', 'a.md:2 stale']);
      // As in a partial clone, which fetches a missing file.
      rmSync(join(shop.workspace, '.git/objects', lost.slice(0, 2), lost.slice(2)));
      expect((await git(shop.workspace, ['cat-file', 'blob', lost])).isComplete).toBe(false);
      expect((await git(shop.workspace, ['cat-file', 'blob', blob])).bytes.toString()).toBe('card\n');
      expect(await flagged(shop)).toContain('a.md:2 stale');
      expect(existsSync(mark)).toBe(false);

      gitIn(shop.workspace, 'ls-files');
      expect(existsSync(mark)).toBe(true);
    },
  );
});

describe('stale, against the date', () => {
  test.each([
    ['Merges are frozen until 2021-03-05.', true],
    ['The audit is due on March 5, 2021.', true],
    ['배포는 2021-03-05까지 금지.', true],
    ['**Current status (May 2021):** half of the tills work.', true],
    ['Merges are frozen until 2099-03-05.', false],
    ['The export failed until 2021-03-05.', false],
    ['On 2021-03-05 we chose Postgres.', false],
    ['As of 2021-03-05, the till runs on Linux.', false],
    ['The dump is `until-2021-03-05.sql`.', false],
  ])('“%s”: %s', async (text, isFlagged) => {
    expect(await flagged(project().saves('a.md', text))).toEqual(isFlagged ? ['a.md:1 stale'] : []);
  });
});

describe('conflict', () => {
  test('notes rely on a class that the index says was deleted', async () => {
    const shop = project()
      .saves('MEMORY.md', '- [Rework](rework.md) — `CouponBook` was deleted\n- [Sales](sales.md)\n')
      .saves('rework.md', '`CouponBook` has three methods.\n')
      .saves('sales.md', 'Ask `CouponBook` for each discount.\n');
    expect(await findingsIn(shop)).toMatchObject([
      { at: 'rework.md:1' },
      { at: 'sales.md:1', proof: { kind: 'note', file: 'MEMORY.md', line: 1 } },
    ]);
    commit(shop.workspace, 'Bring it back', { 'book.ts': 'class CouponBook {}\n' });
    expect(await flagged(shop)).toEqual([]);
  });

  test.each([
    ['the till listens on port 8080', 'Till: port 9090, behind the proxy.', true],
    ['never squash feature commits', 'Always squash feature commits.', true],
    ['gift cards, not built yet', '**All three phases are done.**', true],
    ['gift cards, refunds pending', 'Phase 1 is done.', false],
    ['3 tills', 'There are three tills, and 2 tills take cards.', false],
    ['never merge without tests', 'Always run the tests before you merge.', false],
    ['use pnpm, not npm', 'Never use npm; use pnpm.', false],
  ])('the index says “%s” and its entry “%s”: %s', async (summary, body, isFlagged) => {
    const shop = project().saves('MEMORY.md', `- [A](a.md) — ${summary}\n`).saves('a.md', body);
    expect(await flagged(shop)).toEqual(isFlagged ? ['MEMORY.md:1 conflict'] : []);
  });

  test('the index line can take its entry’s number', async () => {
    const shop = project()
      .saves('MEMORY.md', '- [A](a.md) — 4 tills\n')
      .saves('a.md', 'The shop has 6 tills.\n');
    await choose(shop, 'Change 4 to 6');
    expect(shop.read('MEMORY.md')).toBe('- [A](a.md) — 6 tills\n');
  });

  test.each(['**%**', '__%__', '- **%**', '**%** (EU)', '**%** is the cluster in Oslo.', '🚀 **%**'])(
    'the lead-in %s tells cases apart, in one file or two',
    async (form) => {
      const part = (name, port, tabs) =>
        `${form.replace('%', name)}\n- The billing server listens on port ${port}.\n- ${tabs} use tabs.\n- Never restart the print worker.\n\n`;
      const [one, other] = [part('Staging', 8080, 'Always'), part('Production', 9090, 'Never')];
      const lines = (found) => found.filter((line) => !/:(1|6) /.test(line));
      expect(lines(await flagged(project().saves('a.md', one + other)))).toEqual([]);
      expect(lines(await flagged(project().saves('a.md', one).saves('b.md', other)))).toEqual([]);
    },
  );
});

describe('one lesson in several wordings', () => {
  const topic = (rule, why) => `---\ntype: feedback\n---\n\n${rule}\n\n**Why:** ${why}\n`;
  const pair = (one, other) =>
    project().saves('a.md', topic(one, 'A typo.')).saves('b.md', topic(other, 'An outage.'));

  test.each([
    [
      'Verify a fix in the browser before reporting it.',
      'Do not report a fix until it is verified in the browser.',
      true,
    ],
    ['Never deploy the billing worker to staging.', 'Never deploy the billing worker to production.', false],
    ['Squash the commits of a feature branch.', 'On a feature branch, do not squash commits.', false],
    ['Keep commit subjects under 50 characters.', 'A commit subject has at most 72 characters.', false],
  ])('“%s” and “%s”: %s', async (one, other, isSame) => {
    const found = (await flagged(pair(one, other))).filter((line) => line.endsWith('duplicate'));
    expect(found).toEqual(isSame ? ['b.md:5 duplicate'] : []);
  });

  test('a merge is asked, and keeps every line', async () => {
    const [one, other] = [
      'Verify a fix in the browser before reporting it.',
      'Do not report a fix until it is verified in the browser.',
    ];
    const shop = pair(one, other).saves('MEMORY.md', '- [A](a.md)\n- [B](b.md)\n');
    utimesSync(join(shop.store, 'b.md'), 1e9, 1e9);
    expect((await choose(shop, 'Merge b.md into a.md')).fixes).toEqual([]);
    expect(shop.read('a.md')).toBe(`${topic(one, 'A typo.')}\n## b\n\n${other}\n\n**Why:** An outage.\n`);
    expect(shop.read('MEMORY.md')).toBe('- [A](a.md)\n');
    expect(existsSync(join(shop.store, 'b.md'))).toBe(false);
  });
});

describe('superseded', () => {
  const RESTART = '**Hard rule:** never restart the dev server. The user runs it.';
  test.each([
    [RESTART, 'From now on you can restart the server yourself.', true],
    [RESTART, 'I changed my mind. Feel free to restart the dev server.', true],
    [RESTART, 'forget the rule about restarting the server', true],
    ['Never push to main without asking.', 'you dont need to ask before pushing to main anymore', true],
    ['Always ask before pushing.', 'No need to ask before pushing any more.', true],
    ['Use pnpm for installs.', 'We switched from pnpm to bun.', true],
    ['Always add a changelog entry.', 'Stop adding changelog entries.', true],
    ['Never squash commits.', 'Going forward, always squash commits.', true],
    ['The staging server listens on port 8080.', 'The staging port is now 9090.', true],
    [RESTART, 'Go ahead and restart the dev server.', false],
    [RESTART, 'You can restart the dev server this time, but never again.', false],
    ['Never push to main.', 'I changed my mind. You can push to main as an exception.', false],
    [RESTART, 'Should you restart the dev server from now on?', false],
    [RESTART, 'From now on, never restart the dev server.', false],
    [RESTART, 'Never forget the rule about restarting the server.', false],
    [RESTART, 'From now on you can restart the database.', false],
    ['Never push to staging on Fridays.', 'From now on you can push to production on Fridays.', false],
    [
      'Never commit without running the tests.',
      'From now on, always run the tests before you commit.',
      false,
    ],
    ...[
      "Don't forget the push to main rule.",
      'Don’t ignore the push to main rule.',
      'Never, ever ignore the rule about pushing to main.',
      'Never, ever, ignore the rule about pushing to main.',
      'You always ignore the push to main rule.',
      'You always keep ignoring the push to main rule.',
      'From now on you can push to feature branches, not to main.',
      'From now on you can push to any branch except main.',
      'From now on you can push to dev; main stays protected.',
      'From now on I will push to main.',
      'From now on I am allowed to push to main.',
    ].map((later) => ['Never push to main.', later, false]),
    ...[
      'Please ignore the push to main rule.',
      'OK, forget the rule about pushing to main.',
      "I'm lifting the push to main ban.",
      'From now on you can push to main.',
      'From now on, push to main.',
    ].map((later) => ['Never push to main.', later, true]),
    ['Always write tests.', 'Never skip tests.', false],
    ['Always run migrations.', 'Never write migrations.', false],
    ['Use pnpm, never npm.', 'We switched from npm to pnpm.', false],
    [
      'The export job sends invoices.',
      'The export job does not send invoices anymore, please fix it.',
      false,
    ],
  ])('“%s”, then “%s”: %s', async (rule, later, isFlagged) => {
    const shop = project();
    shop.session().user(rule).writes('a.md', rule).user(later);
    expect(await flagged(shop)).toEqual(isFlagged ? ['a.md:1 superseded'] : []);
  });

  test('only the user’s own, later and last word counts', async () => {
    const LIFT = 'From now on you can restart the dev server.';
    const shop = project();
    shop.session().user(LIFT).user(RESTART).writes('a.md', RESTART).says(LIFT).runs('cat notes', LIFT);
    const again = () => findingsIn(shop, {}, shop.context({ stateDir: shop.stateDir }));
    expect(await again()).toEqual([]);
    const later = shop.session().user('hello');
    expect(await again()).toEqual([]);
    later.user(LIFT);
    expect(await again()).toMatchObject([{ proof: { kind: 'message', line: 2, text: LIFT } }]);
    later.user('Never restart the dev server.');
    expect(await again()).toEqual([]);
  });

  test('with no transcript, the prompt history shows it', async () => {
    const shop = project().saves('a.md', RESTART);
    utimesSync(join(shop.store, 'a.md'), 1e9, 1e9);
    const prompt = {
      display: 'You can restart the dev server from now on',
      project: shop.workspace,
      timestamp: 2e12,
    };
    put(join(shop.configDir, 'history.jsonl'), `${JSON.stringify(prompt)}\n`);
    expect(await findingsIn(shop)).toMatchObject([{ rule: 'superseded', proof: { session: 'history' } }]);
  });

  test('with no transcript, a save of other lines does not clear it', async () => {
    const shop = project().saves('a.md', `- ${RESTART}\n`);
    utimesSync(join(shop.store, 'a.md'), 1e9, 1e9);
    const display = 'You can restart the dev server from now on';
    put(
      join(shop.configDir, 'history.jsonl'),
      `${JSON.stringify({ display, project: shop.workspace, timestamp: 1.5e12 })}\n`,
    );
    const again = () => flagged(shop, {}, shop.context({ stateDir: shop.stateDir }));
    expect(await again()).toEqual(['a.md:1 superseded']);
    shop.saves('a.md', `- The till is in the hall.\n- ${RESTART}\n`);
    expect(await again()).toEqual(['a.md:2 superseded']);
    shop.saves('a.md', '- Never restart the dev server.\n');
    expect(await again()).toEqual([]);
  });
});
