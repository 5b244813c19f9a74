// What F5 needs: a build with source maps, and a fresh demo where .vscode/launch.json looks for it.
import { mkdirSync, rmSync } from 'node:fs';

process.env.MEMBLAME_SOURCE_MAPS = '1';
await import('./build.mjs');
const { layOutDemo } = await import('../dist/demo.js');
rmSync('.cache/demo', { recursive: true, force: true });
mkdirSync('.cache/demo', { recursive: true });
layOutDemo('media/demo', '.cache/demo');
