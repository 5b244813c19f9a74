// Times what the checks for outdated notes add to an audit, in a repository of its own making. See docs/speed.md.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import { performance } from 'node:perf_hooks';

const [FILES, COMMITS, STATEMENTS, FUNCTIONS] = [5000, 1000, 1000, 40];
const rounds = Number(process.argv[2] ?? 5);
const root = fs.realpathSync(fs.mkdtempSync(join(os.tmpdir(), 'memblame-bench-')));
process.on('exit', () => fs.rmSync(root, { recursive: true, force: true }));
process.on('SIGINT', () => process.exit(130));
const [workspace, configDir, stateDir] = ['shop', 'claude', 'state'].map((name) => join(root, name));
const run = (program, args, input) =>
  execFileSync(program, args, {
    input,
    env: { PATH: process.env.PATH, HOME: root, USERPROFILE: root },
    maxBuffer: 2 ** 28,
  });

const pathOf = (file) => `src/area${file % 50}/part${file}.ts`;
const sourceOf = (file, edited = false) =>
  Array.from({ length: FUNCTIONS }, (_, at) => {
    const name = edited && at === 0 ? `checkStock${file}` : `priceItem${file}x${at}`;
    return `/** Works out one part of the price of an order. */\nexport function ${name}(order: Order): number {\n  return order.lines.length * ${at} + shippingFor(order);\n}\n`;
  }).join('\n') + `export const LIMIT_${file} = 50;\n`;

/** Commit `n` deletes one file, and takes a function out of each of four others. */
function makeRepository() {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const put = (file, edited) => `M 644 inline ${pathOf(file)}\n${data(sourceOf(file, edited))}`;
  const commit = (at, changes) =>
    `commit refs/heads/main\ncommitter Bench <bench@example.com> ${1.7e9 + at * 3600} +0000\n${data(`Change ${at}`)}${changes.join('')}`;
  const stream = [
    commit(
      0,
      Array.from({ length: FILES + COMMITS }, (_, file) => put(file)),
    ),
  ];
  for (let at = 0; at < COMMITS; at++)
    stream.push(
      commit(at + 1, [`D ${pathOf(FILES + at)}\n`, ...[0, 1, 2, 3].map((next) => put(4 * at + next, true))]),
    );
  run('git', ['init', '-q', '-b', 'main', workspace]);
  run('git', ['-C', workspace, 'fast-import', '--quiet'], stream.join(''));
  run('git', ['-C', workspace, 'reset', '-q', '--hard']);
}

/** Three statements in ten are outdated, and two name something that never existed, which costs the whole history. */
function makeMemory() {
  const store = join(configDir, 'projects', workspace.replace(/[^a-zA-Z0-9]/g, '-'), 'memory');
  const forms = [
    (at) => `Refunds are handled in \`${pathOf(FILES + at)}\`.`,
    (at) => `Call \`priceItem${at}x0\` for a quote.`,
    (at) => `A basket holds \`LIMIT_${at} = 20\` items.`,
    (at) => `The bank's client has \`openSession${at}\`.`,
    (at) => `The vendor keeps its rates in \`lib/rates${at}.ts\`.`,
    (at) => `Call \`priceItem${at}x7\` in \`${pathOf(at)}\` for a total.`,
    (at) => `\`LIMIT_${at}\` is 50, and applies to guests too.`,
    (at) => `\`checkStock${at}\` runs before each sale.`,
    (at) => `Never restart till ${at} during opening hours.`,
    (at) => `Aisle ${at} is counted on Mondays.`,
  ];
  fs.mkdirSync(store, { recursive: true });
  for (let first = 0; first < STATEMENTS; first += forms.length)
    fs.writeFileSync(
      join(store, `topic${first}.md`),
      forms.map((form, at) => `- ${form(first + at)}\n`).join(''),
    );
}

/** Seconds for one `list` in a new process. A quick wrong answer is no result. */
function list(expected) {
  const start = performance.now();
  const flags = ['--workspace', workspace, '--config-dir', configDir, '--state-dir', stateDir];
  const output = run(process.execPath, ['dist/cli.js', 'list', '--json', ...flags]);
  const seconds = (performance.now() - start) / 1000;
  const statements = JSON.parse(output).stores.flatMap(({ entries }) =>
    entries.flatMap((entry) => entry.statements),
  );
  const found = statements.filter(({ findings }) => findings.some(({ rule }) => rule === 'stale')).length;
  if (found !== expected) throw new Error(`${found} statements are stale, and ${expected} should be.`);
  return seconds;
}

function firstAndSecond(severity, expected) {
  fs.rmSync(stateDir, { recursive: true, force: true });
  fs.mkdirSync(stateDir);
  fs.writeFileSync(join(stateDir, 'rule-settings.json'), JSON.stringify({ severity }));
  return [list(expected), list(expected)];
}

makeRepository();
makeMemory();
const times = Array.from({ length: rounds }, () => [
  ...firstAndSecond({ stale: 'off', conflict: 'off', superseded: 'off' }, 0),
  ...firstAndSecond({}, 0.3 * STATEMENTS),
]);
const median = (at) => times.map((round) => round[at]).sort((a, b) => a - b)[Math.floor(rounds / 2)];
console.log(
  `${STATEMENTS} statements, ${FILES} files, ${COMMITS} commits. Seconds, as the median of ${rounds} rounds:`,
);
for (const [at, name] of ['first audit', 'nothing changed'].entries()) {
  const [off, on] = [median(at), median(at + 2)];
  console.log(
    `${name}: ${off.toFixed(2)} without the checks, ${on.toFixed(2)} with them, ${(on - off).toFixed(2)} added`,
  );
}
