// Runs test/client against the real Claude Code: `npm run test:client -- [VERSION] [vitest arguments]`.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = resolve(dirname(fileURLToPath(import.meta.url)), '..');
const PINNED_VERSION = '2.1.358';

function fail(message) {
  console.error(message);
  process.exit(2);
}

/** The program of an install: a native one in a package for this platform or, in older versions, a script. */
function findProgram(prefix) {
  const scope = join(prefix, 'node_modules', '@anthropic-ai');
  return (existsSync(scope) ? readdirSync(scope) : [])
    .flatMap((name) => ['claude', 'cli.js'].map((file) => join(scope, name, file)))
    .find(existsSync);
}

function install(version) {
  const prefix = join(ROOT, '.cache', 'claude-code', version);
  if (findProgram(prefix)) return findProgram(prefix);
  console.log(`Installing Claude Code ${version} into ${prefix}`);
  // Moved into place once whole, so that a download that was cut off is never taken for an install.
  const partial = `${prefix}.${process.pid}.partial`;
  mkdirSync(partial, { recursive: true });
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--no-package-lock', '--loglevel=error'];
  const args = ['install', '--prefix', partial, ...flags, `@anthropic-ai/claude-code@${version}`];
  if (spawnSync('npm', args, { stdio: 'inherit' }).status !== 0 || !findProgram(partial)) {
    rmSync(partial, { recursive: true, force: true });
    fail(`Could not install Claude Code ${version} for this platform.`);
  }
  rmSync(prefix, { recursive: true, force: true });
  renameSync(partial, prefix);
  return findProgram(prefix);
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

const program = install(version);
const isolation = loopbackOnly();
console.log(
  isolation.length > 0
    ? `Claude Code ${version}, in a network namespace that has only loopback`
    : `Claude Code ${version}, pointed at loopback but not confined to it: that needs \`unshare -n\` and \`ip\``,
);

const vitest = [process.execPath, join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run'];
const [command, ...args] = [...isolation, ...vitest, '--root', 'test/client', ...vitestArguments];
const env = { ...process.env, MEMBLAME_CLIENT: program, MEMBLAME_CLIENT_VERSION: version };
process.exitCode = spawnSync(command, args, { cwd: ROOT, env, stdio: 'inherit' }).status ?? 1;
