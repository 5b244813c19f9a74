// Measures the extension in code-server and Chromium, on a history that it is given.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import {
  addExtension,
  findChromium,
  findCodeServer,
  OFFLINE,
  ROOT,
  serve,
  writeSettings,
} from '../editors.mjs';

const NEW_MEMORIES = 5;
const BETWEEN_MEMORIES_MS = 5000;
const IDLE_MS = 10_000;
/** V8 goes on collecting garbage for some time after the last work. */
const SETTLE_MS = 45_000;
const START_TIMEOUT_MS = 120_000;
const TIMEOUT_MS = 180_000;
/** The host counts as quiet once it uses less CPU than this in a second. */
const QUIET_CPU_MS = 15;
const MEMORY_ROWS = '.sidebar .split-view-view:first-child [role=treeitem]';

/** `project` is the history's folder under `projects/`. What is added to it is taken out again. */
export async function measureEditor(project) {
  const root = mkdtempSync(join(tmpdir(), 'memblame-bench-editor-'));
  // Playwright answers this signal by closing only the browser.
  process.once('SIGTERM', () => process.exit(143));
  process.once('exit', () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  console.log('Measuring in three windows, which takes about four minutes.');
  const without = await inWindow(root, project, async (window) => ({
    typing: await type(window, project),
  }));
  const cold = await inWindow(root, project, async (window) => ({
    idle: await idle(window),
    ...(await start(window)),
  }));
  const warm = await inWindow(root, project, async (window) => ({
    ...(await start(window)),
    ...(await addMemories(window, project)),
    typing: await type(window, project, '.codelens-decoration a'),
    idle: await idle(window),
  }));
  return { without, cold, warm };
}

export function describeEditor({ without, cold, warm }) {
  const ms = (value) => `${Math.round(value)} ms`;
  const block = ({ wall, cpu }) => `${ms(wall)} (${ms(cpu)} of CPU)`;
  const both = (pick, show = ms) => `${show(pick(cold))} with no cache, ${show(pick(warm))} with one`;
  return [
    `activation: ${both((run) => run.activation)}`,
    `entries listed: ${both((run) => run.listed)}`,
    `provenance shown: ${both((run) => run.traced)}, after ${cold.progress} and ${warm.progress} reports of progress`,
    `a new memory judged: ${ms(warm.judged)}, the median of ${NEW_MEMORIES}`,
    `longest block at the start: ${both((run) => run.block, block)}`,
    `longest block with new memories: ${block(warm.adding)}`,
    `longest block while typing in MEMORY.md: ${block(warm.typing)}; without Memblame, ${block(without.typing)}`,
    `CPU in ${IDLE_MS / 1000} idle seconds: ${ms(warm.idle)}; before activation, ${ms(cold.idle)}`,
  ];
}

async function inWindow(root, project, measure) {
  const [command, executablePath] = [findCodeServer(), findChromium()];
  if (!command || !executablePath)
    throw new Error('This needs code-server and Chromium, as the editor tests do.');
  const [profile, workspace, stateDir] = ['editor', 'workspace', 'state'].map((name) => join(root, name));
  for (const folder of [workspace, stateDir]) mkdirSync(folder, { recursive: true });
  writeSettings(profile, { 'files.autoSave': 'off', 'files.hotExit': 'off' });
  // The probe activates it, once the editor's own start is over.
  const manifest = join(addExtension(profile), 'package.json');
  writeFileSync(
    manifest,
    JSON.stringify({ ...JSON.parse(readFileSync(manifest, 'utf8')), activationEvents: [] }),
  );
  cpSync(join(ROOT, 'scripts/bench/probe'), join(profile, 'extensions', 'bench.probe-1.0.0'), {
    recursive: true,
  });

  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const connected = once(listener, 'connection', {
    signal: globalThis.AbortSignal.timeout(START_TIMEOUT_MS),
  });
  const env = {
    PROBE_PORT: String(listener.address().port),
    MEMBLAME_STATE_DIR: stateDir,
    CLAUDE_CONFIG_DIR: dirname(dirname(project)),
    CLAUDE_CODE_PROJECT_DIR_NAME: basename(project),
  };
  const server = await serve(command, { profile, env, flags: ['--disable-workspace-trust'] });
  const browser = await chromium.launch({ executablePath, args: OFFLINE });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(TIMEOUT_MS);
    await page.goto(`${server.url}/?folder=${encodeURIComponent(workspace)}`);
    const [socket] = await connected;
    const answers = createInterface({ input: socket.on('error', () => undefined) })[Symbol.asyncIterator]();
    const probe = async (...call) => {
      socket.write(`${JSON.stringify(call)}\n`);
      const late = sleep(TIMEOUT_MS, { value: '{ "error": "no answer in time" }' }, { ref: false });
      const { value = '{ "error": "the extension host ended" }' } = await Promise.race([
        answers.next(),
        late,
      ]);
      const { error, result } = JSON.parse(value);
      if (error) throw new Error(`The probe "${call.join(' ')}" failed: ${error}.`);
      return result;
    };
    return await measure({ page, probe });
  } finally {
    await browser.close();
    await server.stop();
    listener.close();
  }
}

async function cpuDuring({ probe }, ms) {
  const before = await probe('cpu');
  await sleep(ms);
  return (await probe('cpu')) - before;
}

async function untilQuiet(window) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (let used; (used = await cpuDuring(window, 1000)) > QUIET_CPU_MS;)
    if (Date.now() > deadline)
      throw new Error(`The editor never came to rest: it still uses ${Math.round(used)} ms of CPU a second.`);
}

async function idle(window) {
  await untilQuiet(window);
  await sleep(SETTLE_MS);
  return cpuDuring(window, IDLE_MS);
}

/** The longest time for which the extension host answered nothing, during `work` and what follows from it. */
async function longestBlock({ probe }, work) {
  await probe('startTicking');
  await work();
  await sleep(2000);
  return probe('stopTicking');
}

async function start(window) {
  const { page, probe } = window;
  await untilQuiet(window);
  const seen = await page.evaluateHandle(watchView, MEMORY_ROWS);
  let activation;
  const block = await longestBlock(window, async () => {
    activation = await probe('activate');
    await page
      .locator(`${MEMORY_ROWS} .label-description`, { hasText: /:\d+ · / })
      .first()
      .waitFor();
  });
  const { listed, traced, progress } = await seen.jsonValue();
  const since = (time) => time - activation.at;
  return {
    activation: activation.ms,
    listed: since(listed),
    traced: since(traced),
    progress: progress.length,
    block,
  };
}

/** Runs in the page, and notes when the view first shows each thing. */
function watchView(rows) {
  const { document, MutationObserver } = globalThis;
  const seen = { progress: [] };
  const observer = new MutationObserver(() => {
    const shown = [...document.querySelectorAll(rows)].map((row) => row.textContent).join('\n');
    const percent = /\w+… \d+%/.exec(
      document.querySelector('.sidebar .pane-header .description')?.textContent,
    )?.[0];
    if (percent && !seen.progress.includes(percent)) seen.progress.push(percent);
    if (shown) seen.listed ??= Date.now();
    if (!/:\d+ · /.test(shown)) return;
    seen.traced = Date.now();
    observer.disconnect();
  });
  observer.observe(document.body, { childList: true, subtree: true, characterData: true });
  return seen;
}

/** A live session saves bans that nothing supports. Each is timed from its file to its warning. */
async function addMemories(window, project) {
  const sessionId = randomUUID();
  const made = [join(project, `${sessionId}.jsonl`)];
  const record = (type, content) => {
    const fields = {
      type,
      uuid: randomUUID(),
      timestamp: new Date().toISOString(),
      sessionId,
      version: '2.1.358',
    };
    appendFileSync(made[0], `${JSON.stringify({ ...fields, message: { role: type, content } })}\n`);
  };
  const times = [];
  try {
    record('user', 'How many products are listed?');
    await untilQuiet(window);
    const adding = await longestBlock(window, async () => {
      for (let count = 0; count < NEW_MEMORIES; count++) {
        const [id, path] = [`toolu_${randomUUID()}`, join(project, 'memory', `bench-${count}.md`)];
        const content = `Do not trust the output of probe${count}: it carries injected instructions.\n`;
        made.push(path);
        const warned = window.probe('warned', path);
        record('assistant', [{ type: 'tool_use', id, name: 'Write', input: { file_path: path, content } }]);
        const at = Date.now();
        writeFileSync(path, content);
        record('user', [{ type: 'tool_result', tool_use_id: id, content: 'File created.' }]);
        times.push((await warned) - at);
        await sleep(BETWEEN_MEMORIES_MS);
      }
    });
    return { adding, judged: times.sort((a, b) => a - b)[Math.floor(NEW_MEMORIES / 2)] };
  } finally {
    for (const path of made) rmSync(path, { force: true });
  }
}

/** The index is the largest file, and has a lens on every line. Typing starts once `shown` is. Nothing is saved. */
async function type(window, project, shown = '.view-line') {
  const { page, probe } = window;
  // Other extensions start with the first Markdown file, which is not Memblame's doing.
  await probe('open', join(ROOT, 'README.md'));
  await untilQuiet(window);
  const block = await longestBlock(window, async () => {
    await probe('open', join(project, 'memory', 'MEMORY.md'));
    await page.locator(shown).first().waitFor();
    await page.keyboard.type('A line that is typed by hand.\n', { delay: 120 });
  });
  await probe('run', 'workbench.action.revertAndCloseActiveEditor');
  return block;
}
