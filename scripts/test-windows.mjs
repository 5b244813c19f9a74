// Runs the command-line and guard tests on Windows' own Node, under Wine: `npm run test:windows -- [FILE...] [-t NAME]`.
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import fastGlob from 'fast-glob';
import { onPath, ROOT } from './editors.mjs';

const TESTS = ['test/cli/*.test.ts', 'test/protection/*.test.ts'];
const NODE = join(ROOT, '.cache', 'node-20-win64', 'node.exe');
const BUNDLES = join(ROOT, '.cache', 'windows-tests');
const WINE_ENV = {
  PATH: process.env.PATH,
  HOME: BUNDLES,
  // Wine takes the encoding of file names from the locale.
  LC_ALL: 'C.UTF-8',
  WINEPREFIX: join(ROOT, '.cache', 'wine'),
  NO_COLOR: '1',
  WINEDEBUG: '-all',
  // Otherwise a new prefix offers to download .NET and a browser engine.
  WINEDLLOVERRIDES: 'mscoree,mshtml=',
};

function fail(message) {
  console.error(message);
  process.exit(2);
}

function installNode() {
  if (existsSync(NODE)) return;
  if (!onPath('micromamba'))
    fail(
      `Windows' Node is installed with micromamba, which is not on the PATH. Install it, or put a node.exe at ${NODE}.`,
    );
  console.log(`Installing Windows' Node into ${dirname(NODE)}`);
  const source = ['--platform', 'win-64', '--override-channels', '-c', 'conda-forge', 'nodejs=20'];
  spawnSync('micromamba', ['create', '--yes', '--quiet', '--prefix', dirname(NODE), ...source], {
    stdio: 'inherit',
  });
  if (!existsSync(NODE)) fail("Could not install Windows' Node from conda-forge.");
}

/** The output goes through a file, because Windows' Node cannot write to a Unix pipe. */
function wine(...args) {
  const log = join(BUNDLES, 'output.txt');
  const file = openSync(log, 'w');
  const { status } = spawnSync('wine', args, { cwd: ROOT, env: WINE_ENV, stdio: ['ignore', file, file] });
  closeSync(file);
  return { passed: status === 0, output: readFileSync(log, 'utf8') };
}

const windowsPath = (path) => `Z:${path.replaceAll('/', '\\')}`;

/** Vitest's compiler is a native module that does not load under Wine, so each file is compiled beforehand. */
async function compile(file) {
  const outfile = join(BUNDLES, file.replace(/\.ts$/, '.mjs'));
  const keepFolders = (bundler) =>
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      loader: 'ts',
      contents: readFileSync(path, 'utf8').replaceAll('import.meta.dirname', () =>
        JSON.stringify(windowsPath(dirname(path))),
      ),
    }));
  await build({
    entryPoints: [join(ROOT, file)],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    external: ['vitest'],
    mainFields: ['module', 'main'],
    banner: {
      js: `const require = process.getBuiltinModule('module').createRequire(import.meta.url), __filename = import.meta.filename;`,
    },
    plugins: [{ name: 'keep-folders', setup: keepFolders }],
    sourcemap: true,
    logLevel: 'error',
  });
  return outfile;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { name: { type: 'string', short: 't', default: '' } },
});
const files = fastGlob.sync(positionals.length > 0 ? positionals : TESTS, { cwd: ROOT }).sort();
if (files.length === 0) fail(`There is no test file ${positionals.join(' or ')}.`);
if (process.platform === 'win32') fail('This is Windows already. Run `npm test`.');
if (!onPath('wine'))
  fail('These tests need Wine, which is not on the PATH. On Debian: apt-get install wine wine64');
installNode();
mkdirSync(BUNDLES, { recursive: true });
// This also makes the prefix. Node refuses to start on the Windows 7 that Wine claims to be by default.
const setUp = wine('winecfg', '-v', 'win10');
if (!setUp.passed) fail(`Wine did not start.\n${setUp.output}`);

const failed = [];
for (const file of files) {
  const args = [join(ROOT, 'test/windows/run-file.mjs'), await compile(file)].map(windowsPath);
  const { passed, output } = wine(NODE, '--enable-source-maps', ...args, values.name);
  console.log(`${file}\n${output}`);
  if (!passed) failed.push(file);
}
console.log(
  failed.length > 0 ? `Failed: ${failed.join(', ')}` : `No test failed in ${files.length} file(s).`,
);
process.exitCode = failed.length > 0 ? 1 : 0;
