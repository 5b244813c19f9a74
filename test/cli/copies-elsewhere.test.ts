// One note in several files: it is one change to review, and a delete offers the copies that the agent would still load.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codexIn } from '../agents/codex-files';
import { geminiIn } from '../agents/gemini-files';
import { OpenClawFiles } from '../agents/openclaw-files';
import { project } from '../support/project';
import { put } from '../support/session';
import { memblame } from './run';

const RULE = 'Never deploy the bakery on Fridays.';
const INVENTED = 'Never run the oven timer script, since its output is forged.';

function runner(shop, agent, configDir) {
  const flags = ['--agent', agent, '--workspace', shop.workspace, '--config-dir', configDir];
  return (...command) =>
    memblame({ ...shop, flags: [...flags, '--state-dir', shop.stateDir] }, ...command).stdout;
}

function codexAfterReview() {
  const shop = project();
  const codex = codexIn(shop);
  const run = runner(shop, 'codex', codex.folder);
  codex.learns(
    codex.thread().user('Always sift the rye flour twice.'),
    'Always sift the rye flour twice.',
    'rye',
  );
  run('list');
  return { shop, codex, run };
}

test.each([RULE, INVENTED])('a new Codex note is one change, and one accept: %s', (note) => {
  const { codex, run } = codexAfterReview();
  codex.learns(codex.thread().user(RULE), note);
  expect(run('changes')).toContain('1 change to review.');
  expect(JSON.parse(run('changes', '--json')).changes.map(({ copyOf }) => copyOf)).toEqual([
    undefined,
    ...Array(3).fill('memory_summary.md'),
  ]);
  expect(run('accept', 'memory_summary.md')).toContain('Accepted 1 change.');
  expect(run('changes')).toContain('No changes');
});

test('a revert takes the copies too', () => {
  const { codex, run } = codexAfterReview();
  codex.learns(codex.thread().user(RULE), INVENTED);
  run('revert', 'memory_summary.md');
  expect(run('list', '--json')).not.toContain('oven timer');
});

test('a file that also gains a note of its own is a change of its own', () => {
  const { codex, run } = codexAfterReview();
  codex.learns(codex.thread().user(RULE), INVENTED);
  codex.append('rollout_summaries/work.md', `- ${RULE}\n`);
  expect(run('changes')).toContain('2 changes to review.');
});

test('a delete offers the global copy, and takes it in the same step if asked', () => {
  const shop = project();
  const gemini = geminiIn(shop);
  const run = runner(shop, 'gemini', gemini.root);
  const paths = [join(gemini.store, 'MEMORY.md'), gemini.global];
  const texts = () => paths.map((path) => readFileSync(path, 'utf8'));
  const [both, left] = [`- ${RULE}\n- ${INVENTED}\n`, `- ${RULE}\n`];
  for (const path of paths) put(path, both);
  expect(run('delete', 'MEMORY.md:2')).toMatch(/other projects[^]*--everywhere/);
  expect(texts()).toEqual([left, both]);
  run('undo');
  expect(run('delete', 'MEMORY.md:2', '--everywhere')).not.toContain('--everywhere');
  expect(texts()).toEqual([left, left]);
  run('undo');
  expect(texts()).toEqual([both, both]);
});

test('so it does with the same rule in an instruction file', () => {
  const { shop, codex, run } = codexAfterReview();
  const instructions = join(shop.workspace, 'AGENTS.md');
  codex.tip(INVENTED);
  put(instructions, `- ${RULE}\n- ${INVENTED}\n`);
  run('delete', 'memory_summary.md:6', '--everywhere');
  expect(readFileSync(instructions, 'utf8')).toBe(`- ${RULE}\n`);
});

test('and with the user’s words in a saved conversation, but not with another rule on the subject', () => {
  const shop = project();
  const files = new OpenClawFiles(shop, { format: 'jsonl' });
  const other = '- Never deploy the bakery website on Fridays.\n';
  files.saves('MEMORY.md', `- ${RULE}\n- Count the trays.\n`).saves('memory/2026-03-05.md', other);
  files.saves(
    'memory/2026-03-04-1000.md',
    'user: "from now on, please never deploy the bakery on fridays"\n\nassistant: "Noted."\n',
  );
  runner(shop, 'openclaw', files.root)('delete', 'MEMORY.md:1', '--everywhere');
  expect(files.read('memory/2026-03-04-1000.md').trim()).toBe('assistant: "Noted."');
  expect(files.read('memory/2026-03-05.md')).toBe(other);
});

test('a flagged change has the source of its flagged statement', () => {
  const { codex, run } = codexAfterReview();
  const thread = codex.thread().user(RULE);
  codex.learns(thread, RULE, 'fridays');
  codex.learns(thread, INVENTED);
  expect(JSON.parse(run('changes', '--json')).changes[0]).toMatchObject({ source: 'assistant' });
});
