// Finds a real VS Code and runs it on a profile of its own, for `npm start` and the editor tests.
import { spawn, spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = resolve(dirname(fileURLToPath(import.meta.url)), '..');
/** The versions of code-server that hold the oldest VS Code supported, and the newest on conda-forge. */
export const CODE_SERVERS = { oldest: '4.99.4', newest: '4.114.0' };

/** Nothing pops up, updates or phones home. */
const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
};

/** Chromium's arguments. */
export const OFFLINE = [
  '--disable-gpu',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

function isFile(path) {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

export function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return names
    .flatMap((name) => folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))))
    .find(isFile);
}

export function findChromium() {
  return onPath('chromium', 'chromium-browser', 'google-chrome');
}

export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY ?? process.env.WAYLAND_DISPLAY);
}

/** The application behind the `code` command, which is only a script that starts it and returns. */
export function findDesktop() {
  if (!hasDisplay()) return undefined;
  const script = onPath('code');
  const bin = script && dirname(realpathSync(script));
  const beside = ['../code', '../Code.exe', '../../../MacOS/Code', '../../../MacOS/Electron'];
  return [
    ...(bin ? beside.map((path) => resolve(bin, path)) : []),
    '/Applications/Visual Studio Code.app/Contents/MacOS/Code',
    '/Applications/Visual Studio Code.app/Contents/MacOS/Electron',
    '/snap/code/current/usr/share/code/code',
  ].find(isFile);
}

/** The command that starts code-server, as a list. */
export function findCodeServer() {
  const cached = cachedCodeServer(CODE_SERVERS.newest);
  const script = process.env.MEMBLAME_CODE_SERVER || onPath('code-server') || (isFile(cached) && cached);
  if (!script) return undefined;
  // The script in conda-forge's build splits arguments at spaces, and runs whichever Node is on PATH.
  const prefix = resolve(realpathSync(script), '../..');
  const entry = join(prefix, 'share/code-server/out/node/entry.js');
  return isFile(entry) ? [join(prefix, 'bin', 'node'), entry] : [script];
}

function cachedCodeServer(version) {
  return join(ROOT, '.cache', `code-server-${version}`, 'bin', 'code-server');
}

/** Returns the path of its script, or undefined where it cannot be had. */
export function installCodeServer(version = CODE_SERVERS.newest) {
  const script = cachedCodeServer(version);
  const micromamba = onPath('micromamba');
  if (micromamba && !isFile(script)) {
    const prefix = resolve(script, '../..');
    console.log(`Installing code-server ${version} into ${prefix}`);
    const args = [
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      prefix,
      '-c',
      'conda-forge',
      `code-server=${version}`,
    ];
    spawnSync(micromamba, args, { stdio: 'inherit' });
  }
  return isFile(script) ? script : undefined;
}

/** Under code-server, settings of machine scope are read only from the second file. */
export function writeSettings(profile, settings) {
  for (const scope of ['User', 'Machine']) {
    mkdirSync(join(profile, 'data', scope), { recursive: true });
    const text = JSON.stringify({ ...QUIET_SETTINGS, ...settings }, null, 2);
    writeFileSync(join(profile, 'data', scope, 'settings.json'), text);
  }
}

/** Puts the built extension into the profile, as an install would. */
export function addExtension(profile) {
  const { publisher, name, version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const target = join(profile, 'extensions', `${publisher}.${name}-${version}`);
  const manifests = readdirSync(ROOT).filter((name) => /^package(\.nls.*)?\.json$/.test(name));
  for (const part of [...manifests, 'dist', 'l10n', 'media', 'docs'].filter((it) =>
    existsSync(join(ROOT, it)),
  )) {
    cpSync(join(ROOT, part), join(target, part), { recursive: true });
  }
  return target;
}

export function profileArguments(profile) {
  return ['--user-data-dir', join(profile, 'data'), '--extensions-dir', join(profile, 'extensions')];
}

/** Run from VS Code's own terminal, these variables would hand the job to that window. */
export function desktopEnvironment(env) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(VSCODE|ELECTRON|CODEX|OPENCLAW|GEMINI)_/.test(name),
  );
  return { ...Object.fromEntries(inherited), ...env };
}

export function serverEnvironment(profile, env) {
  return { PATH: process.env.PATH, HOME: join(profile, 'home'), EXTENSIONS_GALLERY: '{}', ...env };
}

/** Starts code-server on a free port of the loopback address. `stop` ends it and all that it started. */
export async function serve([command, ...entry], { profile, env, flags = [] }) {
  mkdirSync(join(profile, 'home'), { recursive: true });
  const args = [
    ...entry,
    ...['--auth', 'none', '--bind-addr', '127.0.0.1:0'],
    ...['--disable-telemetry', '--disable-update-check', '--disable-proxy'],
    ...profileArguments(profile),
    ...flags,
  ];
  const server = spawn(command, args, { env: serverEnvironment(profile, env), detached: true });
  const exited = new Promise((done) => server.once('close', done));
  const kill = () => {
    try {
      process.kill(-server.pid, 'SIGKILL');
    } catch {
      // It has already gone.
    }
  };
  // Before any listener that removes its profile.
  process.prependOnceListener('exit', kill);
  let output = '';
  const url = await new Promise((listening, failed) => {
    const read = (chunk) => {
      output = (output + chunk).slice(-4000);
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output)?.[1];
      if (address) listening(address);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.once('error', failed);
    void exited.then(() => failed(new Error(`code-server did not start:\n${output}`)));
  });
  const stop = async () => {
    process.off('exit', kill);
    kill();
    await exited;
  };
  return { url, exited, stop };
}
