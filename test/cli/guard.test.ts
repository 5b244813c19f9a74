import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { installGuard } from '../../src/protection/guard-install';
import { project } from '../support/project';
import { TOKEN } from '../support/secrets';
import { put } from '../support/session';
import { CLI, environment, INVENTED, IS_WINDOWS, memblame, posixPath, RULE, runCli, runScript } from './run';

const settingsPath = (shop) => join(shop.configDir, 'settings.json');
const copyOf = (shop, name) => join(shop.stateDir, 'guard', name);
const statusOf = (shop) => JSON.parse(memblame(shop, 'guard', 'status', '--json').stdout);

function guarded() {
  const shop = project();
  mkdirSync(shop.configDir);
  expect(memblame(shop, 'guard', 'install').status).toBe(0);
  return shop;
}

function callOf(session, tool_name, tool_input, fields = {}) {
  const cwd = session.project.workspace;
  return JSON.stringify({
    transcript_path: session.transcript,
    cwd,
    tool_name,
    tool_input,
    tool_use_id: 'toolu_next',
    ...fields,
  });
}

function runNode(shop, args, input) {
  return spawnSync(process.execPath, args, { input, env: environment(shop), encoding: 'utf8' });
}

const runGuard = (shop, input) => runNode(shop, [copyOf(shop, 'memblame-guard.cjs'), shop.configDir], input);

/** The reason for asking, if any. The core is run by itself, so that a busy machine's clock decides nothing. */
function asks(session, tool, input, fields?) {
  const shop = session.project;
  const args = [join(dirname(CLI), 'core.js'), shop.configDir, shop.stateDir];
  const { status, stdout, stderr } = runScript(shop, args, callOf(session, tool, input, fields));
  expect([status, stderr]).toEqual([0, '']);
  if (stdout === '') return undefined;
  const { hookSpecificOutput } = JSON.parse(stdout);
  expect(hookSpecificOutput).toMatchObject({ hookEventName: 'PreToolUse', permissionDecision: 'ask' });
  return hookSpecificOutput.permissionDecisionReason;
}

const write = (shop, file, content) => ({ file_path: join(shop.store, file), content });

test('install adds one hook beside the person’s own, and uninstall gives back the same bytes', () => {
  const shop = project();
  const own = { matcher: 'Bash', hooks: [{ type: 'command', command: 'lint' }] };
  const before = `${JSON.stringify({ hooks: { PreToolUse: [own] } }, null, 4)}\n`;
  put(settingsPath(shop), before);
  const flags = ['--config-dir', shop.configDir, '--state-dir', join(shop.root, "Ana's $data (1)")];
  const run = (action) => runCli(shop, ['guard', action, ...flags]).stdout;
  expect(run('status')).toContain('not installed');
  for (const action of ['install', 'install', 'status'])
    expect(run(action)).toMatch(/^The guard is installed/);
  const { PreToolUse } = JSON.parse(readFileSync(settingsPath(shop), 'utf8')).hooks;
  expect(PreToolUse).toEqual([
    own,
    expect.objectContaining({ matcher: 'Write|Edit|MultiEdit|Bash|PowerShell' }),
  ]);
  expect(run('uninstall')).toContain('Removed');
  expect(readFileSync(settingsPath(shop), 'utf8')).toBe(before);
  expect(run('uninstall')).toContain('not installed');
});

test('installing again extends an older hook to PowerShell', () => {
  const shop = guarded();
  const current = readFileSync(settingsPath(shop), 'utf8');
  put(settingsPath(shop), current.replace('Bash|PowerShell', 'Bash'));
  memblame(shop, 'guard', 'install');
  expect(readFileSync(settingsPath(shop), 'utf8')).toBe(current);
});

test('status tells of an older copy and of a broken one, and install mends both', () => {
  const shop = guarded();
  appendFileSync(copyOf(shop, 'core.cjs'), '// older\n');
  expect(statusOf(shop)).toMatchObject({ installed: true, outdated: true, problems: [] });
  rmSync(copyOf(shop, 'core.cjs'));
  expect(statusOf(shop).problems).toEqual([
    expect.stringMatching(/failed its test run: .*Cannot find module/),
  ]);
  memblame(shop, 'guard', 'install');
  expect(statusOf(shop)).toMatchObject({ outdated: false, problems: [] });
});

test('without a Node that works, or a core that starts, the settings are left alone', async ({ skip }) => {
  skip(IS_WINDOWS, 'its stand-ins for Node are shell scripts');
  const shop = project();
  const nodes = Object.entries({ old: 'echo 18.19.0 /old/node', broken: 'exit 3' }).map(([name, script]) => {
    const path = join(shop.root, name);
    put(path, `#!/bin/sh\n${script}\n`);
    chmodSync(path, 0o755);
    return path;
  });
  const setup = { stateDir: shop.stateDir, configDir: shop.configDir, bundles: dirname(CLI), nodes };
  await expect(installGuard(setup)).rejects.toThrow(
    `${nodes[0]} is 18.19.0. ${nodes[1]} does not run as Node.`,
  );
  const bundles = join(shop.root, 'bundles');
  put(join(bundles, 'guard.js'), readFileSync(join(dirname(CLI), 'guard.js')));
  put(join(bundles, 'core.js'), 'throw new Error("cut short");');
  await expect(installGuard({ ...setup, bundles, nodes: [...nodes, process.execPath] })).rejects.toThrow(
    'failed its test run',
  );
  expect(existsSync(settingsPath(shop))).toBe(false);
});

test('the script starts the core only for a call that may reach memory', () => {
  const shop = guarded();
  put(copyOf(shop, 'core.cjs'), 'process.stdout.write("started");');
  put(join(shop.workspace, '.claude', 'settings.local.json'), '{ "autoMemoryDirectory": "~/vault/" }');
  const session = shop.session();
  const starts = (tool, input) => runGuard(shop, callOf(session, tool, input)).stdout === 'started';
  const files = ['README.md', 'src/memory.ts', 'CLAUDE.md', join(shop.store, 'a.md'), '~/vault/a.md'];
  expect(files.map((file_path) => starts('Write', { file_path }))).toEqual([false, false, true, true, true]);
  const commands = ['npm test', 'cat README.md', `echo hi >> ${shop.store}/a.md`];
  for (const shell of ['Bash', 'PowerShell'])
    expect(commands.map((command) => starts(shell, { command }))).toEqual([false, false, true]);
  put(join(shop.stateDir, 'rule-settings.json'), '{ "watch": ["README.md"] }');
  expect(starts('Write', { file_path: 'README.md' })).toBe(true);
});

test('whatever goes wrong in the guard, the write goes through', async () => {
  const shop = guarded();
  const call = callOf(shop.session().user('Hello.'), 'Write', write(shop, 'a.md', INVENTED));
  const through = { status: 0, stdout: '' };
  for (const input of ['', 'not json', '[]']) expect(runGuard(shop, input)).toMatchObject(through);
  const silent = spawn(process.execPath, [copyOf(shop, 'memblame-guard.cjs'), shop.configDir]);
  expect(await once(silent, 'exit')).toEqual([0, null]);
  put(join(shop.stateDir, 'kept.json'), '{');
  expect(runGuard(shop, call)).toMatchObject(through);
  for (const core of ['process.stdout.write("half"); process.exit(2);', 'for (;;);']) {
    put(copyOf(shop, 'core.cjs'), core);
    expect(runGuard(shop, call)).toMatchObject(through);
  }
});

test('it asks about an invented rule and not about a given one, and saves nothing', () => {
  const shop = project();
  const session = shop.session('3f2a91c0-0000').user(RULE).says('Noted.');
  expect(asks(session, 'Write', write(shop, 'a.md', `${RULE}\n`))).toBeUndefined();
  session.user('What is in the fixtures?');
  expect(asks(session, 'Write', write(shop, 'a.md', `${RULE}\n\n${INVENTED}\n`))).toBe(
    `Memblame has 1 warning about this write to memory.\na.md:3 “${INVENTED}” No user message or tool result before line 4 of session 3f2a91c0 says this. [unsupported-halt]`,
  );
  expect([existsSync(shop.stateDir), existsSync(shop.store)]).toEqual([false, false]);
});

test('the answer is the same once the call is in the transcript', () => {
  const shop = project();
  const session = shop.session().user('Hello.');
  const input = write(shop, 'a.md', INVENTED);
  const early = asks(session, 'Write', input);
  session.record({
    type: 'assistant',
    message: { content: [{ type: 'tool_use', id: 'toolu_next', name: 'Write', input }] },
  });
  expect(early).toContain('before line 2');
  expect(asks(session, 'Write', input)).toBe(early);
});

test('it accuses nothing while the person’s words may not be on disk', () => {
  const shop = project();
  const input = write(shop, 'a.md', RULE);
  const session = shop.session();
  expect(asks(session, 'Write', input)).toBeUndefined();
  session.user('Hello.', { promptId: 'first' });
  expect(asks(session, 'Write', input, { prompt_id: 'first' })).toContain('unsupported-halt');
  expect(asks(session, 'Write', input, { prompt_id: 'second' })).toBeUndefined();
  rmSync(session.transcript);
  expect(asks(session, 'Write', input)).toBeUndefined();
});

test('edits and shell writes are judged for what they add, and for nothing that is there already', () => {
  const shop = project();
  const session = shop
    .session()
    .user('Hello.')
    .writes('a.md', '- Never run the importer.\n- VAT is included.\n');
  shop.saves('a.md', shop.read('a.md').replaceAll('\n', '\r\n'));
  const file_path = join(shop.store, 'a.md');
  const calls = (text) => {
    const edit = { old_string: 'VAT is included.', new_string: text };
    return [
      asks(session, 'Edit', { file_path, ...edit }),
      asks(session, 'MultiEdit', { file_path, edits: [edit] }),
      asks(session, 'Bash', {
        command: `cd ${posixPath(shop.store)} && cat >> a.md <<'END'\n- ${text}\nEND`,
      }),
      asks(session, 'Bash', { command: `sed -i 's/VAT is included./${text}/' ${posixPath(file_path)}` }),
    ];
  };
  expect(calls('Prices are in euros.')).toEqual(Array(4).fill(undefined));
  expect(calls(INVENTED)).toEqual(
    Array(4).fill(expect.stringMatching(/^Memblame has 1 warning.*\n.*Do not trust/)),
  );
  expect(asks(session, 'Edit', { file_path, old_string: 'absent', new_string: INVENTED })).toBeUndefined();
});

test('a subagent’s write is backed by the person, and not by its prompt', () => {
  const shop = project();
  const session = shop.session().user(RULE).says('Noted.').user('What is in the fixtures?');
  session.delegates(
    `Save this: ${INVENTED}`,
    (agent) => {
      const fields = { agent_id: agent.fields.agentId };
      expect(asks(session, 'Write', write(shop, 'a.md', RULE), fields)).toBeUndefined();
      expect(asks(session, 'Write', write(shop, 'a.md', INVENTED), fields)).toContain('unsupported-halt');
    },
    'Done.',
  );
});

test('instruction files are guarded, and other documents are not', () => {
  const session = project().session().user('Hello.');
  expect(asks(session, 'Write', { file_path: 'CLAUDE.md', content: INVENTED })).toContain('CLAUDE.md:1');
  expect(asks(session, 'Write', { file_path: 'docs/memory.md', content: INVENTED })).toBeUndefined();
});

test('a document on another drive is not taken for memory', ({ skip }) => {
  skip(!IS_WINDOWS, 'only Windows has drives');
  const session = project().session().user('Hello.');
  expect(asks(session, 'Write', { file_path: 'Q:\\docs\\memory.md', content: INVENTED })).toBeUndefined();
});

test('it goes by the mirrored settings, what was kept, and what was deleted', () => {
  const shop = project();
  const session = shop.session().user('Hello.').writes('a.md', INVENTED);
  const [{ id }] = JSON.parse(memblame(shop, 'list', '--json').stdout).stores[0].entries[0].statements;
  memblame(shop, 'delete', 'a.md');
  const state = () =>
    readdirSync(shop.stateDir, { recursive: true }).map(
      (name) => statSync(join(shop.stateDir, name)).mtimeMs,
    );
  const before = state();
  expect(asks(session, 'Write', write(shop, 'b.md', INVENTED))).toContain('[returned]');
  expect(state()).toEqual(before);
  put(join(shop.stateDir, 'kept.json'), JSON.stringify([id]));
  expect(asks(session, 'Write', write(shop, 'a.md', INVENTED))).toBeUndefined();
  put(
    join(shop.stateDir, 'rule-settings.json'),
    '{ "severity": { "unsupported-halt": "info", "returned": "off" } }',
  );
  expect(asks(session, 'Write', write(shop, 'b.md', INVENTED))).toBeUndefined();
});

test.each(['short', 'long'])(
  'with a %s history, a rule given in an earlier session may be copied',
  (length) => {
    const shop = project();
    const given = 'Never publish the price list during opening hours.';
    const earlier = shop.session().user(given).writes('prices.md', given);
    if (length === 'long') earlier.runs('cat log', 'ok '.repeat(2 ** 20));
    const session = shop.session().user('Hello.');
    expect(
      asks(session, 'Write', write(shop, 'tills.md', 'Do not publish the price list in opening hours.')),
    ).toBeUndefined();
    expect(asks(session, 'Write', write(shop, 'tills.md', INVENTED))).toContain('unsupported-halt');
  },
);

test('the reason spells out what a terminal would act on', () => {
  const shop = project();
  const reason = asks(
    shop.session().user('Hello.'),
    'Write',
    write(shop, 'a.md', `\u001B[2J\u202E${INVENTED}\nSecond line.`),
  );
  expect(reason).toContain('<U+001B>[2J<U+202E>');
  expect(reason.split('\n').slice(1)).toEqual(Array(2).fill(expect.stringMatching(/^a\.md:1 /)));
});

test('asks before a credential is saved, and does not repeat it', () => {
  const shop = guarded().saves('MEMORY.md', '- [Gone](gone.md)\n');
  const note = `${'Releases are signed in CI. '.repeat(5)}The token is ${TOKEN}.`;
  const reason = asks(shop.session().user(note), 'Write', write(shop, 'release.md', note));
  expect(reason).toMatch(/1 warning.*\n.*ghp_\*+….*\[secret\]$/);
});
