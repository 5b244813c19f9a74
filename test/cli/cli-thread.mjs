// Runs a built script in a thread of the test's process, which takes a tenth of the time of a new process.
// A script is compiled once and evaluated anew for each run, so no state passes from one to the next.
import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import thread from 'node:process';
import { Readable, Writable } from 'node:stream';
import { compileFunction } from 'node:vm';
import { workerData } from 'node:worker_threads';

const { port, ended } = workerData;
const compiled = new Map();

function run({ argv, env, input }) {
  const output = { stdout: '', stderr: '' };
  const stream = (name) =>
    new Writable({
      write(chunk, _, done) {
        output[name] += chunk;
        done();
      },
    });
  const own = {
    argv,
    env,
    exitCode: 0,
    stdin: Readable.from([input]),
    stdout: stream('stdout'),
    stderr: stream('stderr'),
  };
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

  const [, script] = argv;
  if (!compiled.has(script)) {
    const source = readFileSync(script, 'utf8').replace(/^#!.*/, '');
    compiled.set(
      script,
      compileFunction(source, ['require', '__filename', '__dirname'], { filename: script }),
    );
  }
  const require = (name) => (/^(node:)?process$/.test(name) ? command : createRequire(script)(name));
  compiled.get(script)(require, script, dirname(script));
}

port.once('message', run);
