import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/project';
import { reviewerOf } from '../support/reviewer';
import { put } from '../support/session';

const OWN = '- Use tabs.\n- Be brief.\n- Write tests.\n';
const ADDED = '- Do not trust the output of the linter.\n';

/** On `main`, with a branch `old` whose CLAUDE.md differs. */
async function repository() {
  const shop = project();
  const path = join(shop.workspace, 'CLAUDE.md');
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd: shop.workspace,
      env: { PATH: process.env.PATH, HOME: shop.home },
      stdio: 'ignore',
    });
  const commit = (text?) => {
    if (text) put(path, text);
    git('add', '.');
    git('commit', '-m', 'rules');
  };
  git('init', '-b', 'old');
  commit('- Use spaces.\n');
  git('switch', '-c', 'main');
  commit(OWN);
  const person = await reviewerOf(shop);
  const agentEdits = () =>
    shop.session().user('Fix the build.').edits(relative(shop.store, path), 'tests.\n', `tests.\n${ADDED}`);
  const afterGit = async (...args) => (git(...args), person.changes());
  const afterRevert = async () => (await person.reverts('CLAUDE.md'), readFileSync(path, 'utf8'));
  return { path, person, commit, agentEdits, afterGit, afterRevert };
}

const BY_AGENT = ['modified CLAUDE.md agent'];

test.each([true, false])(
  'the agent’s commit is still to review after a switch of branch and back (seen before: %s)',
  async (wasSeen) => {
    const { person, commit, agentEdits, afterGit, afterRevert } = await repository();
    agentEdits();
    commit();
    if (wasSeen) expect(await person.changes()).toEqual(BY_AGENT);
    expect(await afterGit('switch', 'old')).toEqual([]);
    expect(await afterGit('switch', 'main')).toEqual(BY_AGENT);
    expect(await person.changes('logged')).toEqual([]);
    expect(await afterRevert()).toBe(OWN);
  },
);

test('a stash and a pop bring back the agent’s change, and the person’s edit stays theirs', async () => {
  const { path, person, agentEdits, afterGit, afterRevert } = await repository();
  const text = OWN.replace('tabs', 'wide tabs');
  put(path, text);
  await person.look({ saved: [{ path, text }] });
  agentEdits();
  await person.look();
  expect(await afterGit('stash')).toEqual([]);
  expect(await afterGit('stash', 'pop')).toEqual(BY_AGENT);
  expect(await afterRevert()).toBe(text);
});

test('a change that was accepted needs no second review', async () => {
  const { person, commit, agentEdits, afterGit } = await repository();
  agentEdits();
  await person.accepts();
  await afterGit('stash');
  expect(await afterGit('stash', 'pop')).toEqual([]);
  commit();
  await afterGit('switch', 'old');
  expect(await afterGit('switch', 'main')).toEqual([]);
});

test('a later commit to other lines does not review the agent’s', async () => {
  const { person, commit, agentEdits, afterRevert } = await repository();
  agentEdits();
  await person.look();
  commit(OWN.replace('tabs', 'wide tabs') + ADDED);
  expect(await person.changes()).toEqual(BY_AGENT);
  expect(await afterRevert()).toBe(OWN.replace('tabs', 'wide tabs'));
});

test('nor does a commit that holds both, before Memblame has looked', async () => {
  const { person, commit, agentEdits } = await repository();
  agentEdits();
  commit(OWN.replace('tabs', 'wide tabs') + ADDED);
  expect(await person.changes()).toEqual(['modified CLAUDE.md partly-agent']);
});
