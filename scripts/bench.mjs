// Times the built command on a history of its own making, beside a loop that only parses every line. See docs/speed.md.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import { join } from 'node:path';
import { performance } from 'node:perf_hooks';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { describeEditor, measureEditor } from './bench/editor.mjs';
import { History, WORKSPACE } from './bench/history.mjs';

const { values: options } = parseArgs({
  options: {
    gb: { type: 'string', default: '1' },
    rounds: { type: 'string', default: '3' },
    single: { type: 'boolean', default: false },
    editor: { type: 'boolean', default: false },
    agent: { type: 'string' },
    files: { type: 'boolean', default: false },
  },
});
if (!(Number(options.gb) > 0 && Number(options.rounds) >= 1)) {
  console.error(
    'Usage: npm run bench -- [--gb SIZE] [--rounds COUNT] [--single] [--editor] [--agent ID [--files]]',
  );
  process.exit(2);
}

const LOOP = `
  const fs = require('fs'), folder = process.argv[1];
  for (const name of fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.jsonl'))) {
    const bytes = fs.readFileSync(folder + '/' + name);
    for (let from = 0, to; (to = bytes.indexOf(10, from)) >= 0; from = to + 1) JSON.parse(bytes.toString('utf8', from, to));
  }`;
const PROBE = `if (require('worker_threads').isMainThread) process.on('exit', () => require('fs').writeSync(3, JSON.stringify(process.resourceUsage())));`;

const root = fs.realpathSync(fs.mkdtempSync(join(os.tmpdir(), 'memblame-bench-')));
const [configDir, stateDir, probe, output] = ['claude', 'state', 'probe.cjs', 'output.json'].map((name) =>
  join(root, name),
);
process.on('exit', () => fs.rmSync(root, { recursive: true, force: true }));
process.on('SIGINT', () => process.exit(130));

/** One run in a new process. */
function measure(...args) {
  const out = fs.openSync(output, 'w');
  const start = performance.now();
  const run = spawnSync(process.execPath, ['--require', probe, ...args], {
    env: { PATH: process.env.PATH, HOME: root, USERPROFILE: root },
    stdio: ['ignore', out, 'inherit', 'pipe'],
  });
  const seconds = (performance.now() - start) / 1000;
  fs.closeSync(out);
  if (run.status !== 0) throw new Error(`A run failed (${run.status ?? run.signal}).`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(run.output[3]);
  return { seconds, cpu: (userCPUTime + systemCPUTime) / 1e6, mb: maxRSS / 1024 };
}

const memblame = (...args) =>
  measure(
    'dist/cli.js',
    ...args,
    '--json',
    ...(options.agent ? ['--agent', options.agent] : []),
    '--workspace',
    WORKSPACE,
    '--config-dir',
    configDir,
    '--state-dir',
    stateDir,
  );
const answer = () => JSON.parse(fs.readFileSync(output, 'utf8'));

/** A quick wrong answer is no result. */
function list({ writes }) {
  const figures = memblame('list');
  const entries = new Map(
    answer().stores.flatMap((store) => store.entries.map((entry) => [entry.file, entry])),
  );
  for (const [file, { transcript, line }] of Object.entries(writes)) {
    const { written, source } = entries.get(file) ?? {};
    if (written?.transcript !== transcript || written.line !== line || source !== 'user')
      throw new Error(`${file} has the wrong write or source.`);
  }
  return figures;
}

function trace(words, origin) {
  const figures = memblame('trace', words);
  if (answer().origin !== origin) throw new Error(`The origin of "${words}" is wrong.`);
  return figures;
}

/** Runs `work` while a file has one more line. */
function withAppended(path, line, work) {
  const bytes = fs.statSync(path).size;
  fs.appendFileSync(path, `${line}\n`);
  const figures = work();
  fs.truncateSync(path, bytes);
  return figures;
}

function round(history) {
  const [[file, { transcript, rule }]] = Object.entries(history.writes);
  const thanks = JSON.stringify({
    type: 'user',
    uuid: 'last',
    message: { role: 'user', content: 'Thanks.' },
  });
  fs.rmSync(stateDir, { recursive: true, force: true });
  // The loop holds a whole file, which Node cannot do past 2 GB.
  const loop = options.single ? {} : { 'parse every line': measure('-e', LOOP, history.folder) };
  return {
    ...loop,
    'list, no cache': list(history),
    'list, no change': list(history),
    ...(!options.single && {
      'trace, no hit': trace('stop when the output looks tampered with', 'unknown'),
      'trace, a saved rule': trace(rule, 'user'),
      'trace, an index line': trace(`(${file})`, 'assistant'),
    }),
    ...withAppended(transcript, thanks, () => ({
      'list, session grew': list(history),
      'list, memory edited': withAppended(join(history.folder, 'memory', file), '- A line by hand.', () =>
        list(history),
      ),
    })),
  };
}

/** What the editor's worker does on a click, for the first time in its life. */
async function openEvidence() {
  const [{ evidence, text }] = answer().stores[0].entries.find(({ kind }) => kind === 'topic').statements;
  const outfile = join(root, 'conversation.cjs');
  await build({
    entryPoints: ['src/audit/follow/conversation.ts'],
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
  });
  const { conversationAt } = createRequire(import.meta.url)(outfile);
  const start = performance.now();
  if (!(await conversationAt(evidence[0], text, [])).found) throw new Error('The evidence was not found.');
  return performance.now() - start;
}

function print(rounds) {
  const median = (pick) => rounds.map(pick).sort((a, b) => a - b)[rounds.length >> 1];
  const rows = Object.keys(rounds[0]).map((name) => [
    name,
    {
      seconds: Number(median((one) => one[name].seconds).toFixed(2)),
      ...(!options.single && {
        'of the loop': Number(
          median((one) => one[name].seconds / one['parse every line'].seconds).toFixed(2),
        ),
      }),
      'CPU seconds': Number(median((one) => one[name].cpu).toFixed(2)),
      'peak MB': Math.round(Math.max(...rounds.map((one) => one[name].mb))),
    },
  ]);
  console.table(Object.fromEntries(rows));
}

async function measureCommands(history) {
  const rounds = Array.from({ length: Number(options.rounds) }, () => round(history));
  const transcripts = fs
    .readdirSync(history.folder, { recursive: true })
    .filter((name) => name.endsWith('.jsonl'));
  const statements = answer().stores[0].entries.flatMap((entry) => entry.statements);
  console.log(`Transcripts: ${transcripts.length}. Statements: ${statements.length}.`);
  print(rounds);
  console.log(`Evidence opens in ${Math.round(await openEvidence())} ms.`);
}

/** Each agent but Claude Code has a file in bench/ that writes its history. `loop` replaces the loop over lines. */
async function measureAgent() {
  const { writeHistory } = await import(`./bench/${options.agent}.mjs`);
  const history = await writeHistory(configDir, options.gb * 1e9, options);
  const rounds = Array.from({ length: Number(options.rounds) }, () => {
    fs.rmSync(stateDir, { recursive: true, force: true });
    const figures = {
      'parse every line': measure(...(history.loop ?? ['-e', LOOP, history.folder])),
      'list, no cache': list(history),
      'list, no change': list(history),
    };
    history.grow();
    return { ...figures, 'list, session grew': list(history) };
  });
  print(rounds);
}

fs.writeFileSync(probe, PROBE);
console.log(`Writing ${options.gb} GB to ${root}, which is removed afterwards.`);
if (options.agent) await measureAgent();
else {
  const history = new History(configDir);
  if (options.single) history.addLongSession(options.gb * 1e9);
  else history.addSessions(options.gb * 1e9);
  if (options.editor) console.log(describeEditor(await measureEditor(history.folder)).join('\n'));
  else await measureCommands(history);
}
console.log(
  `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, Node ${process.version}, load ${os.loadavg()[1].toFixed(1)} over five minutes.`,
);
