// An extension that sits in the extension host beside Memblame, and measures there what the benchmark asks for.
/* eslint-disable @typescript-eslint/no-require-imports -- the editor loads extensions as CommonJS */
/* global require, exports, performance, setInterval, clearInterval */
const { connect } = require('node:net');
const { createInterface } = require('node:readline');
const vscode = require('vscode');

const TICK_MS = 2;
const millisecondsOf = ({ user, system }) => (user + system) / 1000;
let stopTicking;

const probes = {
  async activate() {
    const [at, start] = [Date.now(), performance.now()];
    await vscode.extensions.getExtension('memblame.memblame').activate();
    const ms = performance.now() - start;
    void vscode.commands.executeCommand('memblame.entries.focus');
    return { at, ms };
  },

  /** A timer that is late was kept waiting. On a busy machine that is also by other programs, which the CPU time leaves out. */
  startTicking() {
    const now = () => ({ wall: performance.now(), cpu: millisecondsOf(process.threadCpuUsage()) });
    const longest = { wall: 0, cpu: 0 };
    let last = now();
    const timer = setInterval(() => {
      const tick = now();
      for (const clock of ['wall', 'cpu'])
        longest[clock] = Math.max(longest[clock], tick[clock] - last[clock]);
      last = tick;
    }, TICK_MS);
    stopTicking = () => (clearInterval(timer), longest);
  },

  stopTicking: () => stopTicking(),

  /** Of the whole process, the worker thread included. */
  cpu: () => millisecondsOf(process.cpuUsage()),

  /** When the file is first warned of an unsupported ban, which takes its transcript. */
  warned: (path) =>
    new Promise((resolve) => {
      const listener = vscode.languages.onDidChangeDiagnostics(() => {
        const found = vscode.languages.getDiagnostics(vscode.Uri.file(path));
        if (!found.some(({ code }) => code?.value === 'unsupported-halt')) return;
        listener.dispose();
        resolve(Date.now());
      });
    }),

  async open(path) {
    await vscode.window.showTextDocument(vscode.Uri.file(path));
  },

  run: (command) => vscode.commands.executeCommand(command).then(() => undefined),
};

exports.activate = () => {
  const socket = connect(Number(process.env.PROBE_PORT), '127.0.0.1');
  createInterface({ input: socket }).on('line', async (line) => {
    const [name, argument] = JSON.parse(line);
    const answer = (fields) => socket.write(`${JSON.stringify(fields)}\n`);
    try {
      answer({ result: await probes[name](argument) });
    } catch (error) {
      answer({ error: String(error) });
    }
  });
};
