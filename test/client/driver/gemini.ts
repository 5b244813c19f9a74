// Runs the real Gemini CLI against a stand-in for the Gemini API on loopback.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import type { Sandbox } from './sandbox';

export const says = (text) => ({ text });
export const calls = (name, args) => ({ functionCall: { name, args } });

const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  // Otherwise it downloads ripgrep.
  tools: { useRipgrep: false, shell: { enableInteractiveShell: false } },
  model: { name: 'gemini-2.5-pro' },
  experimental: { autoMemory: true },
};
/** Auto memory reads a chat that has ten prompts and has been idle for three hours. */
const PROMPTS_FOR_EXTRACTION = 10;
const IDLE_MS = 4 * 3_600_000;

/** A request with tools gets the script's next turn. The others ask for a summary or the like. */
async function serve(turns: object[]) {
  const server = createServer(async (incoming, response) => {
    const { tools } = await json(incoming);
    const part = (tools && turns.shift()) || says('Done.');
    const answer = JSON.stringify({
      candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
    });
    const isStream = incoming.url.includes('streamGenerateContent');
    response.writeHead(200, { 'content-type': isStream ? 'text/event-stream' : 'application/json' });
    response.end(isStream ? `data: ${answer}\n\n` : answer);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export async function geminiIn({ home, temp, workspace }: Sandbox) {
  const root = join(home, '.gemini');
  mkdirSync(root);
  writeFileSync(join(root, 'settings.json'), JSON.stringify(SETTINGS, null, 2));
  const turns: object[] = [];
  const env = {
    HOME: home,
    TMPDIR: temp,
    PATH: process.env.PATH,
    GEMINI_API_KEY: 'scripted',
    GOOGLE_GEMINI_BASE_URL: await serve(turns),
    GEMINI_CLI_NO_RELAUNCH: 'true',
  };
  const program = process.env.MEMBLAME_GEMINI;

  return {
    store: join(root, 'tmp', basename(workspace), 'memory'),
    global: join(root, 'GEMINI.md'),
    /** One session of one prompt. */
    async chat(prompt, ...script) {
      turns.splice(0, Infinity, ...script);
      const running = promisify(execFile)(process.execPath, [program, '--yolo', '--prompt', prompt], {
        cwd: workspace,
        env,
      });
      running.child.stdin.end();
      await running;
    },
    /** Makes a chat long and old enough, and lets auto memory run on it until `isDone` resolves. */
    async extracts(transcript, script, isDone) {
      const timestamp = new Date().toISOString();
      const prompts = Array.from(
        { length: PROMPTS_FOR_EXTRACTION },
        (_, id) =>
          `${JSON.stringify({ id: `${id}`, timestamp, type: 'user', content: [{ text: 'Go on.' }] })}\n`,
      );
      const text = readFileSync(transcript, 'utf8') + prompts.join('');
      writeFileSync(
        transcript,
        text.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) =>
          new Date(Date.parse(time) - IDLE_MS).toISOString(),
        ),
      );
      turns.splice(0, Infinity, ...script, calls('complete_task', { result: { response: 'Nothing more.' } }));
      // It runs beside an interactive session or, as here, an editor's.
      const child = spawn(process.execPath, [program, '--acp'], {
        cwd: workspace,
        env,
        stdio: ['pipe', 'ignore', 'ignore'],
      });
      const exited = once(child, 'exit');
      const send = (id, method, params) =>
        child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
      send(1, 'initialize', { protocolVersion: 1, clientCapabilities: {} });
      send(2, 'session/new', { cwd: workspace, mcpServers: [] });
      try {
        await isDone();
      } finally {
        child.kill('SIGKILL');
        await exited;
      }
    },
  };
}
