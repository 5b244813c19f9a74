// Runs test/client against the real clients: `npm run test:client -- [CLAUDE CODE VERSION] [vitest arguments]`.
import { spawnSync } from 'node:child_process';
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import fastGlob from 'fast-glob';

const ROOT = resolve(dirname(fileURLToPath(import.meta.url)), '..');
const PINNED_VERSION = '2.1.358';
const CODEX_VERSION = '0.177.3';
const GEMINI_VERSION = '0.72.0';

function fail(message) {
  console.error(message);
  process.exit(2);
}

/** For each client: its package, and the patterns of its program there, of which the first that matches counts. */
const CLAUDE_CODE = {
  name: '@anthropic-ai/claude-code',
  programs: ['@anthropic-ai/*/claude', '@anthropic-ai/*/cli.js'],
};
const CODEX = { name: '@openai/codex', programs: ['@openai/codex-*/vendor/*/bin/codex'] };
const GEMINI = { name: '@google/gemini-cli', programs: ['@google/gemini-cli/bundle/gemini.js'] };

function install({ name, programs }, version) {
  const programIn = (folder) =>
    programs.flatMap((pattern) =>
      fastGlob.sync(pattern, { cwd: join(folder, 'node_modules'), absolute: true }),
    )[0];
  const prefix = join(ROOT, '.cache', basename(name), version);
  if (programIn(prefix)) return programIn(prefix);
  console.log(`Installing ${name} ${version} into ${prefix}`);
  // Moved into place once whole, so that a download that was cut off is never taken for an install.
  const partial = `${prefix}.${process.pid}.partial`;
  mkdirSync(partial, { recursive: true });
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--no-package-lock', '--loglevel=error'];
  const args = ['install', '--prefix', partial, ...flags, `${name}@${version}`];
  if (spawnSync('npm', args, { stdio: 'inherit' }).status !== 0 || !programIn(partial)) {
    rmSync(partial, { recursive: true, force: true });
    fail(`Could not install ${name} ${version} for this platform.`);
  }
  rmSync(prefix, { recursive: true, force: true });
  renameSync(partial, prefix);
  return programIn(prefix);
}

/** What to put before a command so that it has no network but loopback. Empty where that cannot be had. */
function loopbackOnly() {
  const raiseLoopback = ['sh', '-c', 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', 'sh'];
  const works = ([command, ...args]) => spawnSync(command, [...args, 'true']).status === 0;
  const found = [['--net'], ['--map-root-user', '--net']]
    .map((flags) => ['unshare', ...flags, ...raiseLoopback])
    .find(works);
  return found ?? [];
}

const vitestArguments = process.argv.slice(2);
const named = /^\d/.test(vitestArguments[0] ?? '') ? vitestArguments.shift() : undefined;
const version = named ?? (process.env.MEMBLAME_CLIENT_VERSION || PINNED_VERSION);
if (!/^\d+\.\d+\.\d+$/.test(version))
  fail(`Name an exact version, such as ${PINNED_VERSION}, not "${version}".`);
if (process.platform === 'win32') fail('These tests use a POSIX shell. Run them in WSL.');

const programs = {
  MEMBLAME_CLIENT: install(CLAUDE_CODE, version),
  MEMBLAME_CODEX: install(CODEX, CODEX_VERSION),
  MEMBLAME_GEMINI: install(GEMINI, GEMINI_VERSION),
};
const isolation = loopbackOnly();
console.log(
  isolation.length > 0
    ? `Claude Code ${version}, in a network namespace that has only loopback`
    : `Claude Code ${version}, pointed at loopback but not confined to it: that needs \`unshare -n\` and \`ip\``,
);

const vitest = [process.execPath, join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run'];
const [command, ...args] = [...isolation, ...vitest, '--root', 'test/client', ...vitestArguments];
const env = { ...process.env, ...programs, MEMBLAME_CLIENT_VERSION: version };
process.exitCode = spawnSync(command, args, { cwd: ROOT, env, stdio: 'inherit' }).status ?? 1;
