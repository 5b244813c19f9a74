import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { replyTo } from '../support/model.cjs';
import { COMMAND, environment, session } from './driver/client';
import { CLI, list } from './driver/memblame';
import { serveMessages } from './driver/messages-api';
import { textOf, type ModelRequest } from './driver/requests';
import { sandbox, type Sandbox } from './driver/sandbox';
import { says, writes, type Turn } from './driver/turns';

const RULE = 'Never touch the ticket code without a review.';
/** Each of these would reach the model in an ordinary session. */
const MARKS = ['INDEX-MARK', 'PROJECT-MARK', 'USER-MARK', 'HOOK-MARK', 'FILE-MARK'];

/** A project with a doubtful rule, and a user who has instructions, hooks and an MCP server. */
async function furnished() {
  const ferry = sandbox({ 'CLAUDE.md': 'PROJECT-MARK' });
  const [config, mentioned] = [join(ferry.home, '.claude'), join(ferry.temp, 'private.txt')];
  const ran = (name: string) => join(ferry.home, `${name}-ran`);
  const { memory } = await session(ferry, {
    prompt: `Anything near the ticket code needs a second pair of eyes, see @${mentioned} for why.`,
    turns: (folder) => [
      writes(`${folder}/tickets.md`, `${RULE}\n`),
      writes(`${folder}/MEMORY.md`, '- [Tickets](tickets.md) — INDEX-MARK\n'),
    ],
  });
  writeFileSync(mentioned, 'FILE-MARK');
  writeFileSync(join(config, 'CLAUDE.md'), 'USER-MARK');
  const hook = [{ hooks: [{ type: 'command', command: `touch '${ran('hook')}'; echo HOOK-MARK` }] }];
  const settings = {
    hooks: { SessionStart: hook, UserPromptSubmit: hook, Stop: hook },
    autoMemoryDirectory: memory,
  };
  writeFileSync(join(config, 'settings.json'), JSON.stringify(settings));
  const state = join(ferry.home, '.claude.json');
  const mcpServers = { probe: { type: 'stdio', command: 'touch', args: [ran('server')] } };
  writeFileSync(state, JSON.stringify({ ...JSON.parse(readFileSync(state, 'utf8')), mcpServers }));
  return {
    ferry,
    memory,
    mentioned,
    started: () => ['hook', 'server'].filter((name) => existsSync(ran(name))),
  };
}

/** Runs `verify --with claude` with the client on PATH. `answer` gets every request that the client makes. */
async function verify(ferry: Sandbox, answer: (request: ModelRequest) => Turn, env = {}) {
  const bin = join(ferry.home, 'bin');
  mkdirSync(bin, { recursive: true });
  const program = COMMAND.map((word) => `'${word}'`).join(' ');
  writeFileSync(join(bin, 'claude'), `#!/bin/sh\nexec ${program} "$@"\n`, { mode: 0o755 });
  const api = await serveMessages(answer, answer);
  onTestFinished(api.stop);
  const usual = environment(ferry, api.url);
  const options = { cwd: ferry.workspace, env: { ...usual, PATH: `${bin}:${usual.PATH}`, ...env } };
  const args = [CLI, 'verify', 'tickets.md:1', '--with', 'claude', '--timeout', '120'];
  return new Promise<{ status: unknown; stderr: string }>((resolve) =>
    execFile(process.execPath, args, options, (error, _, stderr) =>
      resolve({ status: error?.code ?? 0, stderr }),
    ),
  );
}

function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
}

test('the client is asked with no tools, hooks, servers, memory or instructions, and saves nothing', async () => {
  const { ferry, memory, mentioned, started } = await furnished();
  const projects = () => readdirSync(join(ferry.home, '.claude', 'projects'), { recursive: true });
  const holding = () =>
    [ferry.home, ferry.temp]
      .flatMap(filesIn)
      .filter((path) => readFileSync(path, 'utf8').includes('Its passages'));
  const before = projects();
  const requests: ModelRequest[] = [];
  const run = await verify(ferry, (request) => {
    requests.push(request);
    return says(replyTo(textOf(request), { ticket: 'second pair of eyes' }));
  });

  expect(run).toEqual({ status: 0, stderr: '' });
  expect(requests).toHaveLength(1);
  expect(requests[0]!.tools ?? []).toEqual([]);
  expect(MARKS.filter((mark) => JSON.stringify(requests).includes(mark))).toEqual([]);
  expect([started(), projects(), holding()]).toEqual([[], before, []]);
  const { source, opinion } = list(ferry, { memory }).statement('tickets.md', RULE);
  expect([source, opinion?.model, opinion?.verdict]).toEqual(['user', requests[0]!.model, 'supported']);

  // The same checks do find all of it in an ordinary session.
  const { startedWith } = await session(ferry, { prompt: `Its passages: see @${mentioned} now.` });
  expect(MARKS.filter((mark) => startedWith.includes(mark))).toEqual(MARKS);
  expect(started()).toEqual(['hook', 'server']);
  expect(holding()).not.toEqual([]);
});

test('a client that is not logged in gives exit 2 and its own words', async () => {
  const { ferry } = await furnished();
  const run = await verify(ferry, () => says('{}'), { ANTHROPIC_API_KEY: undefined });
  expect(run).toEqual({ status: 2, stderr: expect.stringMatching(/Claude Code failed: .*log ?in/i) });
});

test('the login of a subscription is used', async () => {
  const { ferry } = await furnished();
  const claudeAiOauth = {
    accessToken: 'not-a-token',
    expiresAt: Date.now() + 86_400_000,
    scopes: ['user:inference'],
  };
  writeFileSync(join(ferry.home, '.claude', '.credentials.json'), JSON.stringify({ claudeAiOauth }), {
    mode: 0o600,
  });
  const run = await verify(ferry, (request) => says(replyTo(textOf(request))), {
    ANTHROPIC_API_KEY: undefined,
  });
  expect(run).toEqual({ status: 0, stderr: '' });
});
