// Runs one compiled test file with Vitest's runner, on Windows' Node: `node run-file.mjs FILE [NAME]`.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { getCurrentTest, startTests } from '@vitest/runner';
import { getTasks } from '@vitest/runner/utils';

/** Every process takes a second to start under Wine. */
const TIMEOUT_MS = 600_000;

// Wine reports success and makes nothing.
fs.symlinkSync = () => getCurrentTest().context.skip('Wine cannot make symbolic links');
const { execFileSync } = childProcess;
childProcess.execFileSync = (program, ...rest) =>
  program === 'git' ? getCurrentTest().context.skip('Wine has no git') : execFileSync(program, ...rest);
syncBuiltinESMExports();
process.env.MEMBLAME_TEST_NODE_OPTIONS = `--require ${JSON.stringify(join(import.meta.dirname, 'no-keep-alive.cjs'))}`;

const [path, pattern] = process.argv.slice(2);
const [file] = await startTests([path], {
  config: {
    root: process.cwd(),
    setupFiles: [],
    tags: [],
    sequence: { hooks: 'stack' },
    testNamePattern: pattern ? new RegExp(pattern) : undefined,
    testTimeout: TIMEOUT_MS,
    hookTimeout: TIMEOUT_MS,
  },
  importFile: (file) => import(pathToFileURL(file).href),
});

const counts = { pass: 0, fail: 0, skip: 0 };
for (const { type, name, result } of getTasks(file)) {
  if (type === 'test') counts[result?.state ?? 'skip']++;
  if (result?.note) console.log(`  skipped: ${name} (${result.note})`);
  else if (type === 'test' && !result && !pattern)
    console.log(`  skipped: ${name} (give a reason with \`skip(condition, reason)\`)`);
  for (const { stack, message, diff = '' } of result?.errors ?? []) {
    const lines = `${stack ?? message}\n${diff}`
      .split('\n')
      .filter((line) => !/^\s+at .*node_modules/.test(line));
    console.log(`  FAILED: ${name}\n    ${lines.join('\n    ')}`);
  }
}
console.log(`  ${counts.pass} passed, ${counts.fail} failed, ${counts.skip} skipped`);
process.exit(file.result?.state === 'fail' ? 1 : 0);
