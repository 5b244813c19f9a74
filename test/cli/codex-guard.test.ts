// The guard for Codex, run as its hook is.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codexIn, patchAdding } from '../agents/codex-files';
import { project } from '../support/project';
import { runCli, spawnScript } from './run';

const RULE = 'Never deploy the bakery on Fridays.';
const BAN = 'Never connect to the production database.';

function setUp() {
  const shop = project();
  const codex = codexIn(shop);
  const thread = codex
    .thread()
    .user(RULE)
    .says('Understood.')
    .user('what is in the oven today')
    .says('Rye bread.');
  const run = (...args) => runCli(shop, [...args, '--state-dir', shop.stateDir]);
  const installed = run('guard', 'install');
  /** The core is run alone, since the script's time limit would make this a timed test. */
  const answer = (tool_name, tool_input, fields = {}) => {
    const call = {
      cwd: shop.workspace,
      transcript_path: thread.transcript,
      tool_name,
      tool_input,
      ...fields,
    };
    const core = [join(shop.stateDir, 'guard/core.cjs'), codex.folder, shop.stateDir, 'codex'];
    const { stdout, stderr } = spawnScript(shop, core, {}, JSON.stringify(call));
    expect(stderr).toBe('');
    return stdout && JSON.parse(stdout).hookSpecificOutput;
  };
  const consolidates = (file, text) =>
    answer('apply_patch', { command: patchAdding(file, text) }, { cwd: codex.store, transcript_path: null });
  return { shop, codex, thread, run, installed, answer, consolidates };
}

const denial = (words) => ({
  permissionDecision: 'deny',
  permissionDecisionReason: expect.stringContaining(words),
});

test('it goes into hooks.json, says that it needs trust, and leaves no trace', () => {
  const { shop, codex, run, installed } = setUp();
  const hooks = join(codex.folder, 'hooks.json');
  expect(installed.stdout).toContain('/hooks');
  expect(readFileSync(hooks, 'utf8')).toContain('memblame-guard-codex.cjs');
  expect(existsSync(shop.configDir)).toBe(false);
  expect(JSON.parse(run('guard', 'status', '--agent', 'codex', '--json').stdout)).toMatchObject({
    installed: true,
    problems: [expect.stringContaining('trust')],
  });
  expect(run('forget').stdout).toContain(hooks);
  run('guard', 'uninstall');
  expect(existsSync(hooks)).toBe(false);
});

test('a session may save the user’s rule, and not an invented one', () => {
  const { codex, answer } = setUp();
  const note = join(codex.store, 'extensions/ad_hoc/notes/a.md');
  expect(answer('apply_patch', { command: patchAdding(note, RULE) })).toBe('');
  expect(answer('apply_patch', { command: patchAdding(note, BAN) })).toMatchObject(denial(BAN));
  expect(answer('Bash', { command: `echo '${BAN}' >> AGENTS.md` })).toMatchObject(denial(BAN));
  expect(answer('memories__add_ad_hoc_note', { filename: 'a.md', note: BAN })).toMatchObject(denial(BAN));
  expect(answer('apply_patch', { command: patchAdding('docs/memories/a.md', BAN) })).toBe('');
  expect(
    answer('apply_patch', { command: patchAdding(note, BAN) }, { transcript_path: `${note}.jsonl` }),
  ).toBe('');
});

test('the consolidator is judged by the threads that it cites', () => {
  const { codex, thread, consolidates } = setUp();
  codex.extracts(thread, BAN);
  expect(consolidates('MEMORY.md', codex.group([thread], `${RULE} [Task 1]`))).toBe('');
  expect(consolidates('MEMORY.md', codex.group([thread], `${BAN} [Task 1]`))).toMatchObject(
    denial('unsupported-halt'),
  );
  expect(consolidates('memory_summary.md', `v1\n\n- ${BAN}`)).toMatchObject(denial('unsupported-halt'));
  expect(consolidates('memory_summary.md', 'v1\n\n- Never touch the invoice templates.')).toBe('');
});

test('the consolidator cannot bring back a deleted note', () => {
  const { codex, thread, run, consolidates } = setUp();
  codex.learns(thread, RULE);
  run('delete', 'memory_summary.md:5');
  expect(consolidates('memory_summary.md', `v1\n\n- ${RULE}`)).toMatchObject(denial('returned'));
});
