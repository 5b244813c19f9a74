import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inRepository } from '../../src/audit/outdated/code-facts';
import { commitLines } from '../../src/audit/outdated/commit-lines';
import { modelFindingOn } from '../../src/audit/outdated/truth-findings';
import { audit } from '../../src/audit/pipeline';
import { mentionsIn } from '../../src/language/mentions';
import { staleCode } from '../../src/rules/stale-code';
import { geminiIn } from '../agents/gemini-files';
import { OpenClawFiles } from '../agents/openclaw-files';
import { project, statementsOf } from '../support/project';
import { commit, gitIn } from '../support/repository';
import { KEY_LINE, PRIVATE_KEY } from '../support/secrets';
import { put } from '../support/session';

const NOTE = 'Ask `CouponBook` for each discount.';

function withoutCoupons() {
  const shop = project();
  commit(shop.workspace, 'Start', { 'book.ts': 'class CouponBook {}\n', 'till.ts': 'till\n' });
  commit(shop.workspace, 'Drop coupons', { 'book.ts': null }, '2099-01-01T00:00:00Z');
  return shop;
}
const staleIn = (report) =>
  statementsOf(report).flatMap(({ file, findings }) =>
    findings.some(({ rule }) => rule === 'stale') ? file : [],
  );

describe('a store that all projects share', () => {
  test('OpenClaw’s notes are not checked against the open repository', async () => {
    const shop = withoutCoupons().saves('own.md', NOTE);
    new OpenClawFiles(shop, {}).saves('MEMORY.md', NOTE);
    const report = await shop.audit();
    expect(statementsOf(report)).toHaveLength(2);
    expect(staleIn(report)).toEqual(['own.md']);
  });

  test.each([
    ['here', ['GEMINI.md']],
    ['elsewhere', []],
    ['by hand', []],
  ])('a global Gemini note that was written %s', async (where, expected) => {
    const shop = withoutCoupons();
    const here = geminiIn(shop);
    if (where === 'by hand') put(here.global, `- ${NOTE}\n`);
    else {
      const writer = where === 'here' ? here : geminiIn(shop, { workspace: join(shop.root, 'mill') });
      writer.chat().user(NOTE).writes(here.global, `- ${NOTE}\n`);
    }
    const report = await shop.audit({ agent: 'gemini' });
    expect(statementsOf(report)).toHaveLength(1);
    expect(staleIn(report)).toEqual(expected);
  });
});

test.each([
  [true, 'stale'],
  [false, undefined],
])(
  'a commit that a model points to counts if the note is about this project: %s',
  (isAboutWorkspace, rule) => {
    const proof = { kind: 'commit', id: 'abc', time: '2025-03-04T12:00:00Z' };
    const answers = { on: () => ({ model: 'sage', result: { proof, quote: 'Drop coupons' } }) };
    const note = { statement: { id: 'a' }, isAboutWorkspace };
    expect(modelFindingOn(note as never, [], answers as never)?.rule).toBe(rule);
  },
);

test('a history that git could not read is a gap, and is read again', async () => {
  const shop = withoutCoupons().saves('a.md', NOTE);
  const blob = gitIn(shop.workspace, 'rev-parse', 'HEAD~:book.ts');
  const path = join(shop.workspace, '.git/objects', blob.slice(0, 2), blob.slice(2));
  const context = shop.context({ stateDir: shop.stateDir });
  const again = async () => {
    const report = await shop.audit({}, context);
    return [staleIn(report), report.gaps.map((gap) => gap.path)];
  };
  renameSync(path, `${path}-away`);
  expect(await again()).toEqual([[], [shop.workspace]]);
  renameSync(`${path}-away`, path);
  expect(await again()).toEqual([['a.md'], []]);
});

test('a repository with no commit is no gap', async () => {
  const shop = project().saves('a.md', NOTE);
  gitIn(shop.workspace, 'init', '-q');
  expect((await shop.audit()).gaps).toEqual([]);
});

test('gathering stops on request, and the next attempt finds everything', async () => {
  const shop = withoutCoupons().saves('a.md', NOTE);
  const { gatherProofs } = await audit(shop.request({ defersProofs: true }), shop.context());
  const stopper = new AbortController();
  const gathering = gatherProofs(stopper.signal);
  stopper.abort(new Error('Stopped.'));
  await expect(gathering).rejects.toThrow('Stopped.');
  expect(await gatherProofs()).toBe(true);
});

test('a hunk with only the end of a private key shows none of it', async () => {
  const shop = project();
  const lines = PRIVATE_KEY.replace('\n', `\n${KEY_LINE}\n`.repeat(3).replaceAll('\n\n', '\n')).split('\n');
  const file = (middle) =>
    [...lines.slice(0, -1), ...middle, KEY_LINE, KEY_LINE, KEY_LINE, lines.at(-1), ''].join('\n');
  commit(shop.workspace, 'Start', { 'keys.ts': file(['const signingKey = 1;']) });
  const id = commit(shop.workspace, 'Drop it', { 'keys.ts': file([]) });
  const proof = { repository: shop.workspace, id, path: 'keys.ts' };
  const shown = (await commitLines(proof, 'signingKey', shop.request().workspaces)).join('\n');
  expect(shown).toContain('@@ ');
  expect(shown).not.toContain(KEY_LINE.slice(8, 28));
});

describe('an absolute path', () => {
  test.each([
    ['/work/shop/src/a.ts', '/work/shop', 'src/a.ts'],
    ['/work/mill/src/a.ts', '/work/shop', undefined],
    ['C:\\work\\shop\\src\\a.ts', 'C:\\work\\shop', 'src/a.ts'],
    ['c:/work/shop/src/', 'C:\\work\\shop', 'src'],
    ['C:\\work\\mill\\a.ts', 'C:\\work\\shop', undefined],
    ['D:\\work\\shop\\a.ts', 'C:\\work\\shop', undefined],
    ['C:\\work\\shop\\a.ts', '/work/shop', undefined],
  ])('%s in %s is %s', (path, root, expected) => {
    expect(mentionsIn(`See \`${path}\` for it.`).map(({ name }) => name)).toContain(path);
    expect(inRepository(path, root)).toBe(expected);
  });

  test.each([
    ['C:\\shop\\src\\a.ts', 'C:\\shop\\lib\\b.ts'],
    ['C:/shop/src/a.ts', 'C:/shop/lib/b.ts'],
  ])('%s is renamed to %s', (from, to) => {
    const statement = { kind: 'paragraph', line: 1, text: `Rates are in \`${from}\`.` };
    const entry = { kind: 'topic', file: 'a.md', line: 1, text: statement.text };
    const commit = { id: 'abc', subject: 'Move', time: '2025-03-04T12:00:00Z' };
    const removed = new Map([[from, { commit, path: 'src/a.ts', renamedTo: 'lib/b.ts' }]]);
    const store = {
      notes: [{ entry, statement, isAboutWorkspace: true }],
      repositories: [{ root: 'C:\\shop', present: new Set(), removed }],
    };
    expect(staleCode.check(store as never)).toMatchObject([{ replacements: [{ from, to }] }]);
  });
});
