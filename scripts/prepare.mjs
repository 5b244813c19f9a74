// Builds on install. For `npm install --global GIT_URL`, npm leaves out the tools that the build needs.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/esbuild')) {
  const flags = ['--global=false', '--location=project', '--prefix=.', '--include=dev', '--ignore-scripts'];
  execFileSync(process.execPath, [process.env.npm_execpath, 'ci', ...flags], { stdio: 'inherit' });
}
await import('./build.mjs');
