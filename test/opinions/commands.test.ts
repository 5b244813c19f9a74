import { expect, test } from 'vitest';
import { nameOf } from '../../src/opinions/commands';
import { TOKEN } from '../support/secrets';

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
