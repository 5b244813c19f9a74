import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { put } from '../support/session';
import { IS_WINDOWS, spawnCli, twoMemories } from './run';

/** Runs the command, and presses Ctrl-C when it first passes a matching path to one of these functions of `fs`. */
function interrupted(shop, args, functions, pattern) {
  const script = join(shop.root, 'interrupt.cjs');
  put(
    script,
    `const fs = require('node:fs');
    let isPressed = false;
    for (const name of ${JSON.stringify(functions)}) {
      const original = fs[name];
      fs[name] = (...args) => {
        if (!isPressed && args.some((it) => typeof it === 'string' && ${pattern}.test(it))) {
          isPressed = true;
          process.kill(process.pid, 'SIGINT');
          fs.writeSync(2, 'went on');
        }
        return original(...args);
      };
    }`,
  );
  return spawnCli(shop, [...args, ...shop.flags], { NODE_OPTIONS: `--require ${JSON.stringify(script)}` });
}

beforeEach(({ skip }) =>
  skip(IS_WINDOWS, 'Windows has no signal that a process can send to itself and catch'),
);

test('Ctrl-C ends an audit at once', () => {
  const run = interrupted(twoMemories(), ['list'], ['openSync', 'readFileSync'], /projects.*\.jsonl$/);
  expect(run).toEqual({ status: null, stdout: '', stderr: '' });
});

test('Ctrl-C lets a change finish, and leaves no lock behind', () => {
  const shop = twoMemories();
  const functions = ['renameSync', 'rmSync', 'unlinkSync'];
  const run = interrupted(shop, ['delete', 'tools.md'], functions, /memory.(tools|MEMORY)\.md$/);
  expect(run).toMatchObject({ status: null, stderr: 'went on' });
  expect(existsSync(join(shop.store, 'tools.md'))).toBe(false);
  expect(shop.read('MEMORY.md')).not.toContain('tools.md');
  expect(existsSync(join(shop.stateDir, 'memblame.lock'))).toBe(false);
});
