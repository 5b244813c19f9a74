// Runs the real Codex as an editor does, through its app server, against a stand-in for the Responses API on loopback.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import fastGlob from 'fast-glob';
import { onTestFinished } from 'vitest';
import type { Sandbox } from './sandbox';

export const says = (text) => ({
  type: 'message',
  role: 'assistant',
  content: [{ type: 'output_text', text }],
});

export function calls(tool, input) {
  const script = `text(await tools.${tool}(${JSON.stringify(input)}));`;
  return { type: 'custom_tool_call', call_id: `call_${randomUUID()}`, name: 'exec', input: script };
}

/** How the model answers. `extract` and `consolidate` are the two background jobs, and get the whole request as text. */
interface Script {
  turns: object[];
  extract?: (request: string) => object;
  consolidate?: (request: string) => object[];
}

async function serve(script: Script, requests: string[]) {
  let patches: object[] | undefined;
  function answer(body) {
    const request = JSON.stringify(body);
    if (body.text?.format?.schema?.properties?.rollout_summary) {
      const nothing = { raw_memory: '', rollout_summary: '', rollout_slug: '' };
      return says(JSON.stringify(script.extract?.(request) ?? nothing));
    }
    requests.push(request);
    if (!request.includes('phase2_workspace_diff.md')) return script.turns.shift() ?? says('Done.');
    if (body.input.at(-1).type === 'message') patches = script.consolidate?.(request);
    return patches?.shift() ?? says('Done.');
  }
  const server = createServer(async (incoming, response) => {
    if (incoming.method !== 'POST') return void response.writeHead(404).end();
    const item = answer(await json(incoming));
    const id = `resp_${randomUUID()}`;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id } },
    ])
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/v1`;
}

export async function codexIn({ home, temp, workspace }: Sandbox) {
  const folder = join(home, '.codex');
  const script: Script = { turns: [] };
  const requests: string[] = [];
  const store = join(folder, 'memories');
  mkdirSync(store, { recursive: true });
  writeFileSync(
    join(folder, 'config.toml'),
    `model_provider = "scripted"
approval_policy = "never"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
# Codex would make /tmp/.git for a moment, and a client in another test would take /tmp for its project.
sandbox_workspace_write.exclude_slash_tmp = true
sandbox_workspace_write.writable_roots = ${JSON.stringify([store])}
model_providers.scripted = { name = "Scripted", base_url = "${await serve(script, requests)}", wire_api = "responses" }
analytics.enabled = false
features = { memories = true, plugins = false, apps = false }
memories = { generate_memories = true, dedicated_tools = true }
`,
  );

  /** Starts Codex, and stops it after `work`. */
  async function running(work) {
    const env = { HOME: home, TMPDIR: temp, PATH: process.env.PATH };
    const child = spawn(process.env.MEMBLAME_CODEX, ['app-server'], {
      cwd: workspace,
      env,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    const waiting = new Map();
    const exited = once(child, 'exit');
    createInterface(child.stdout).on('line', (line) => {
      const message = JSON.parse(line);
      waiting.get(message.method ?? message.id)?.(message);
    });
    const next = (key) =>
      Promise.race([
        new Promise((resolve) => waiting.set(key, resolve)),
        exited.then(() => ({ error: { message: 'Codex ended.' } })),
      ]);
    async function ask(method, params) {
      const id = randomUUID();
      child.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
      const { result, error } = await next(id);
      if (error) throw new Error(`${method}: ${error.message}`);
      return result;
    }
    /** One thread of one turn. */
    async function chat(text, ...turns) {
      script.turns = turns;
      const { thread } = await ask('thread/start', { cwd: workspace });
      const completed = next('turn/completed');
      await ask('turn/start', { threadId: thread.id, input: [{ type: 'text', text }] });
      await completed;
      return thread;
    }
    try {
      await ask('initialize', { clientInfo: { name: 'memblame-test', version: '1' } });
      return await work({ ask, chat });
    } finally {
      child.stdin.end();
      await exited;
    }
  }

  return {
    store,
    script,
    /** What the model was sent, apart from extractions. */
    requests,
    running,
    /** Makes the threads old enough to be extracted. Codex builds its databases again from the files. */
    ageThreads() {
      const then = new Date(Date.now() - 12 * 3_600_000);
      const files = (pattern) => fastGlob.sync(pattern, { cwd: folder, absolute: true });
      for (const path of files('sessions/**/*.jsonl')) utimesSync(path, then, then);
      for (const path of files('*.sqlite*')) rmSync(path);
    },
    /** What the user does in `/hooks`. */
    trustHooks: () =>
      running(async ({ ask }) => {
        const { data } = await ask('hooks/list', { cwds: [workspace] });
        const value = Object.fromEntries(
          data[0].hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]),
        );
        await ask('config/value/write', { keyPath: 'hooks.state', mergeStrategy: 'upsert', value });
      }),
  };
}
