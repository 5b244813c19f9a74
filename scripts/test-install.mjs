// Tries what people install: the command line from a tarball and from git, and the .vsix in the oldest and newest editor.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CODE_SERVERS, installCodeServer, ROOT } from './editors.mjs';

const { name, version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

function vitest(args, env = {}) {
  const { status } = spawnSync(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...args], {
    cwd: ROOT,
    env: { ...process.env, MEMBLAME_VSIX: join(ROOT, `${name}-${version}.vsix`), ...env },
    stdio: 'inherit',
  });
  if (status !== 0) process.exit(1);
}

vitest(['--root', 'test/install']);
for (const release of Object.values(CODE_SERVERS)) {
  const script = installCodeServer(release);
  if (!script)
    throw new Error(`Could not install code-server ${release}. That needs micromamba, on Linux or macOS.`);
  console.log(`The package, in code-server ${release}`);
  vitest(['--project', 'editor', 'story.test', 'first-minute.test'], {
    MEMBLAME_CODE_SERVER: script,
    MEMBLAME_REQUIRE_EDITOR: '1',
  });
}
