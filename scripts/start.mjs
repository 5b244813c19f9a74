// Audits a temporary copy of the demo, then opens the extension on it. Nothing real is read or changed.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { demoEnv, layOutDemo } from '../dist/demo.js';
import {
  addExtension,
  desktopEnvironment,
  findCodeServer,
  findDesktop,
  profileArguments,
  ROOT,
  serve,
  writeSettings,
} from './editors.mjs';

const folder = mkdtempSync(join(tmpdir(), 'memblame-demo-'));
process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const interrupted = new Promise((stop) => signals.forEach((signal) => process.on(signal, stop)));
const profile = join(folder, 'editor');
// Where "Try the Demo" puts it, so that the extension knows it for the demo and opens its view.
const demo = join(profile, 'data', 'User', 'globalStorage', 'memblame.memblame', 'demo');
mkdirSync(demo, { recursive: true });
const { workspace, configDir, stateDir } = layOutDemo(join(ROOT, 'media', 'demo'), demo);
const env = { ...demoEnv(demo), CLAUDE_CONFIG_DIR: configDir, MEMBLAME_STATE_DIR: stateDir };

const audit = spawnSync(process.execPath, [join(ROOT, 'dist', 'cli.js'), 'list', '--workspace', workspace], {
  env: { ...process.env, ...env },
  stdio: 'inherit',
});
const desktop = findDesktop();
const codeServer = findCodeServer();

if (audit.status !== 0) {
  process.exitCode = 1;
} else if (desktop || codeServer) {
  await openEditor();
} else {
  console.log(`
That was the audit of a demo project. To see it in the editor, put \`code\` (VS Code 1.99 or later, with a
display) or \`code-server\` on your PATH, and run \`npm start\` again.

To use Memblame on a project of your own:
  in the terminal   node dist/cli.js list --workspace PATH
  in VS Code        npm run package, then "Extensions: Install from VSIX…"`);
}

async function openEditor() {
  const flags = ['--disable-workspace-trust'];
  writeSettings(profile, { 'memblame.configDir': configDir });
  addExtension(profile);
  if (desktop) {
    console.log(`\nOpening the demo in VS Code. Close the window to remove the demo.`);
    const args = [...profileArguments(profile), ...flags, workspace];
    const editor = spawn(desktop, args, { env: desktopEnvironment(env), stdio: 'ignore' });
    void interrupted.then(() => editor.kill());
    await once(editor, 'exit');
  } else {
    // Also while the server is still starting. It is ended on exit.
    void interrupted.then(() => process.exit());
    const server = await serve(codeServer, { profile, env, flags });
    console.log(`\nOpen ${server.url}/?folder=${encodeURIComponent(workspace)}`);
    console.log(
      'This editor has no password and serves this machine only. Ctrl+C stops it and removes the demo.',
    );
    await server.exited;
  }
}
