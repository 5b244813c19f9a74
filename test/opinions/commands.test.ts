import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { commandModel, maskedCommand, nameOf } from '../../src/opinions/commands';
import { project } from '../support/project';
import { PASSWORD, TOKEN } from '../support/secrets';
import { put } from '../support/session';

test.each([
  ['claude', 'Claude Code'],
  ['claude -p --model opus', 'Claude Code'],
  ['ANTHROPIC_MODEL=opus /opt/tools/claude', 'Claude Code'],
  ['"C:\\Program Files\\Claude\\claude.exe"', 'Claude Code'],
  ['llm -m claude', 'llm'],
  ['claude-proxy ask', 'claude-proxy ask'],
  ['ollama run qwen3:32b --nowordwrap', 'ollama run qwen3:32b'],
  ['KEY=plain /home/someone/bin/ask.sh', 'ask.sh'],
  [`ask ${TOKEN}`, 'ask'],
])('the command %s is shown as %s', (command, name) => {
  expect(nameOf(command)).toBe(name);
});

const modelOf = (command) => commandModel(command, { cwd: '.', timeoutSeconds: 1 });

test.each([
  'env A=1 claude',
  'timeout 60 claude -p',
  'npx claude',
  'npx -y @anthropic-ai/claude-code@latest -p',
  'node /opt/node_modules/@anthropic-ai/claude-code/cli.js -p',
  "'/opt/my tools/claude' -p",
  '/opt/my\\ tools/claude',
  'A="1 2" claude',
  'sh -c "claude -p"',
  'cat|claude -p',
  'claude -p || claude -p',
  'cmd /c CLAUDE.CMD',
])('%s is refused, since Claude Code would not be isolated', (command) => {
  expect(() => modelOf(command)).toThrow(/Start the command with claude or its path/);
});

test.each([
  ['A=1 "/opt/my tools/claude" --model opus', 'Claude Code'],
  ['llm --model claude', 'llm'],
  ['llm -m anthropic/claude', 'llm'],
  ['MODEL=claude /home/claude/ask.sh', 'ask.sh'],
  ['claude-proxy ask', 'claude-proxy ask'],
])('%s is accepted', (command, name) => {
  expect([typeof modelOf(command), nameOf(command)]).toEqual(['function', name]);
});

test.each([
  [`ask ${TOKEN} --fast`, `ask ghp_${'*'.repeat(36)} --fast`],
  [`LLM_KEY=${PASSWORD} ask`, 'LLM_KEY=******** ask'],
  ['ask --api-key "plum orchard" --max-tokens 900', 'ask --api-key ******** --max-tokens 900'],
])('a key in a command is masked (%#)', (command, shown) => {
  expect(maskedCommand(command)).toBe(shown);
});

test.skipIf(process.platform === 'win32').each([
  [undefined, 'unset'],
  ['~/.claude', 'unset'],
  ['/srv/second-login', '/srv/second-login'],
])('with the config folder %s, Claude Code gets the variable %s', async (configDir, expected) => {
  vi.stubEnv('CLAUDE_CONFIG_DIR', undefined);
  onTestFinished(() => vi.unstubAllEnvs());
  const program = join(project().root, 'claude');
  put(program, `#!/bin/sh\nprintf '{"result":"%s"}' "\${CLAUDE_CONFIG_DIR-unset}"\n`);
  chmodSync(program, 0o755);
  const ask = commandModel(program, { cwd: '.', timeoutSeconds: 10, configDir });
  expect((await ask('', new AbortController().signal)).text).toBe(expected);
});
