import { build } from 'esbuild';

await build({
  entryPoints: ['src/cli.ts', 'src/extension.ts', 'src/worker.ts', 'src/guard.ts', 'src/guard-core.ts'],
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  target: 'node20',
  external: ['vscode'],
  // The UMD build of jsonc-parser bundles without complaint and then fails to load.
  mainFields: ['module', 'main'],
  logLevel: 'warning',
});
