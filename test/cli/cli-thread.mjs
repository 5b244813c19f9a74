// Runs the built command in a thread of the test's process, which takes a tenth of the time of a new process.
// The bundle is compiled once and evaluated anew for each command, so no state passes from one to the next.
import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import thread from 'node:process';
import { Writable } from 'node:stream';
import { compileFunction } from 'node:vm';
import { workerData } from 'node:worker_threads';

const { cli, port, ended } = workerData;
const realRequire = createRequire(cli);
const require = (name) => (/^(node:)?process$/.test(name) ? globalThis.process : realRequire(name));
let bundle;

function run({ args, env }) {
  const output = { stdout: '', stderr: '' };
  const stream = (name) =>
    new Writable({
      write(chunk, _, done) {
        output[name] += chunk;
        done();
      },
    });
  const argv = [thread.execPath, cli, ...args];
  const own = { argv, env, exitCode: 0, stdout: stream('stdout'), stderr: stream('stderr') };
  const command = Object.create(thread, Object.getOwnPropertyDescriptors(own));
  // Gives it listeners of its own, which go when it does.
  EventEmitter.call(command);
  globalThis.process = command;

  thread.removeAllListeners('uncaughtException').on('uncaughtException', (error) => {
    output.stderr += error.stack;
    command.exitCode = 1;
  });
  // Like a process, the command has ended once it has nothing left to do.
  thread.once('beforeExit', () => {
    port.once('message', run).postMessage({ status: command.exitCode, ...output });
    Atomics.store(ended, 0, 1);
    Atomics.notify(ended, 0);
  });
  const source = () => readFileSync(cli, 'utf8').replace(/^#!.*/, '');
  bundle ??= compileFunction(source(), ['require', '__filename', '__dirname'], { filename: cli });
  bundle(require, cli, dirname(cli));
}

port.once('message', run);
