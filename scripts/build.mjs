import { createHash } from 'node:crypto';
import { copyFileSync, readFileSync } from 'node:fs';
import { build } from 'esbuild';
import fastGlob from 'fast-glob';
import { writeNotices } from './notices.mjs';

// What one build has cached means nothing to another.
const sources = createHash('sha256');
for (const path of fastGlob.sync(['src/**', 'package-lock.json']).sort()) sources.update(readFileSync(path));

// esbuild copies the editor's whole API for each file that imports it, which is a third of activation. This makes one copy.
const sharedVscode = {
  name: 'shared-vscode',
  setup(bundler) {
    const namespace = 'shared';
    bundler.onResolve({ filter: /^vscode$/, namespace: 'file' }, ({ path }) => ({ path, namespace }));
    bundler.onLoad({ filter: /^/, namespace }, () => ({ contents: "export * from 'vscode';" }));
  },
};

const forNode = {
  outdir: 'dist',
  entryNames: '[name]',
  bundle: true,
  platform: 'node',
  target: 'node20',
  external: ['vscode'],
  plugins: [sharedVscode],
  // The UMD build of jsonc-parser bundles without complaint and then fails to load.
  mainFields: ['module', 'main'],
  define: { MEMBLAME_BUILD: JSON.stringify(sources.digest('hex')) },
  // Keeps the package small. Names stay, so a stack trace can still be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 500,
  sourcemap: Boolean(process.env.MEMBLAME_SOURCE_MAPS),
  metafile: true,
  logLevel: 'warning',
};

const { metafile } = await build({
  ...forNode,
  entryPoints: [
    'src/cli.ts',
    'src/extension.ts',
    'src/core.ts',
    'src/agents/claude-code/guard.ts',
    'src/agents/codex/guard-codex.ts',
    'src/agents/gemini/guard-gemini.ts',
    'src/agents/claude-code/demo.ts',
  ],
});

// The registry brings every adapter and parser with it. Loading those would hold up the extension host at each start.
if ('src/agents/registry.ts' in metafile.outputs['dist/extension.js'].inputs)
  throw new Error('The extension host imports agents/registry.ts. Ask the worker for what needs it.');

// This bundle is mostly the SDK, whose names would only make the package larger.
const dreams = await build({
  ...forNode,
  entryPoints: ['src/agents/managed-agents/dreams.ts'],
  minifyIdentifiers: true,
});

copyFileSync('node_modules/wa-sqlite/dist/wa-sqlite.wasm', 'dist/wa-sqlite.wasm');

const panel = await build({
  entryPoints: ['lineage', 'usage'].flatMap((name) => [
    { in: `src/editor/${name}/browser/main.ts`, out: `${name}/main` },
    { in: `src/editor/${name}/browser/style.css`, out: `${name}/style` },
  ]),
  outdir: 'dist',
  bundle: true,
  // The Chromium of VS Code 1.99.
  target: 'chrome132',
  minify: true,
  metafile: true,
  logLevel: 'warning',
});
writeNotices([metafile, dreams.metafile, panel.metafile], 'dist/NOTICES.txt');
