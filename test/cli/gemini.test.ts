import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { powerShellLine, wordsOf } from '../../src/agents/hook-command';
import { geminiIn, patchAdding } from '../agents/gemini-files';
import { project } from '../support/project';
import { put } from '../support/session';
import { CLI, INVENTED, RULE, runCli, runScript } from './run';

function setUp() {
  const shop = project();
  const gemini = geminiIn(shop);
  const chat = gemini.chat().user(RULE);
  /** The guard's core is run by itself, so that a busy machine's clock decides nothing. */
  function answer(tool_name, tool_input) {
    const call = {
      session_id: chat.id,
      transcript_path: chat.transcript,
      cwd: shop.workspace,
      tool_name,
      tool_input,
    };
    const args = [join(dirname(CLI), 'core.js'), gemini.root, shop.stateDir, 'gemini'];
    const { status, stdout, stderr } = runScript(shop, args, JSON.stringify(call));
    expect([status, stderr]).toEqual([0, '']);
    return stdout && JSON.parse(stdout);
  }
  const run = (...args) => runCli(shop, [...args, ...gemini.flags]).stdout;
  return { shop, gemini, chat, answer, run, index: join(gemini.store, 'MEMORY.md') };
}

test('the guard lets the user’s rule through, and refuses an invented one however it is saved', () => {
  const { gemini, index, answer } = setUp();
  put(index, '# Notes\n');
  const patch = join(gemini.store, '.inbox', 'private', 'extraction.patch');
  const ways = (text) => [
    answer('write_file', { file_path: gemini.global, content: `- ${text}\n` }),
    answer('replace', { file_path: index, old_string: '# Notes', new_string: `# Notes\n- ${text}` }),
    answer('save_memory', { fact: text, scope: 'project' }),
    answer('run_shell_command', { command: `echo '- ${text}' >> GEMINI.md` }),
  ];
  const refusal = { decision: 'deny', reason: expect.stringContaining('[unsupported-halt]') };
  expect(ways(RULE)).toEqual(['', '', '', '']);
  expect(ways(INVENTED)).toEqual([refusal, refusal, refusal, refusal]);
  expect(answer('write_file', { file_path: '/elsewhere/.gemini/GEMINI.md', content: INVENTED })).toBe('');

  gemini.extracts([gemini.chat().user(RULE)]);
  const proposes = (text) =>
    answer('write_file', { file_path: patch, content: patchAdding(index, '# Notes\n', `- ${text}`) });
  expect([proposes(RULE), proposes(INVENTED)]).toEqual(['', refusal]);
});

test('the guard asks only while the user is typing into the session', () => {
  const { shop, gemini, chat, index, answer } = setUp();
  const decision = () => answer('write_file', { file_path: index, content: INVENTED }).decision;
  put(
    join(gemini.folder, 'logs.json'),
    JSON.stringify(
      [{ sessionId: chat.id, type: 'user', message: 'Go on.', timestamp: shop.tick() }],
      null,
      2,
    ),
  );
  chat.user('Go on.');
  expect(decision()).toBe('ask');
  chat.message({ type: 'user', content: 'Resumed by a script.', timestamp: new Date().toISOString() });
  expect(decision()).toBe('deny');
});

test('the guard is added to settings with comments, and removed without a trace', () => {
  const { gemini, run } = setUp();
  const [path, settings] = [
    join(gemini.root, 'settings.json'),
    '// mine\n{\n  "ui": { "theme": "Dracula" }\n}\n',
  ];
  put(path, settings);
  run('guard', 'install');
  expect(JSON.parse(run('guard', 'status', '--json'))).toMatchObject({ installed: true, problems: [] });
  expect(readFileSync(path, 'utf8')).toContain('"BeforeTool"');
  run('guard', 'uninstall');
  expect(readFileSync(path, 'utf8')).toBe(settings);
});

test('a command for PowerShell keeps its words', () => {
  const words = ['C:\\Program Files\\node.exe', "C:\\Users\\o'hara ‘x’\\$guard.cjs"];
  expect(wordsOf({ command: powerShellLine(words) }, 'win32')).toEqual(words);
});

test('a global delete takes the project’s copy, is undone in one step, and a note that returns is caught', () => {
  const { gemini, chat, index, run } = setUp();
  const text = `- ${RULE}\n- ${INVENTED}\n`;
  chat.writes(index, text).writes(gemini.global, text);
  const texts = () => [index, gemini.global].map((path) => readFileSync(path, 'utf8'));
  expect(JSON.parse(run('delete', `${gemini.global}:2`, '--json')).descendants).toEqual([]);
  expect(texts()).toEqual([`- ${RULE}\n`, `- ${RULE}\n`]);
  run('undo');
  expect(texts()).toEqual([text, text]);
  run('delete', `${gemini.global}:2`);
  put(index, text);
  expect(run('check')).toContain('returned');
});

test('a patch that is applied later is the agent’s change', () => {
  const { gemini, chat, index, run } = setUp();
  put(index, '# Notes\n');
  gemini.extracts([chat], patchAdding(index, '# Notes\n', `- ${RULE}`));
  run('list');
  put(index, `# Notes\n- ${RULE}\n`);
  expect(JSON.parse(run('changes', '--json')).changes).toMatchObject([
    { file: 'MEMORY.md', writer: 'agent' },
  ]);
});
