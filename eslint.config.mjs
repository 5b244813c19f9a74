import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** Top to bottom. A folder may import only from those below it. */
const LAYERS = [
  'editor',
  'terminal',
  'protection',
  'proposals',
  'audit',
  'edits',
  'history',
  'rewrites',
  'rules',
  'provenance',
  'agents',
  'transcripts',
  'memory',
  'language',
];
const PURE = ['rewrites', 'rules', 'provenance', 'memory', 'language'];

function forbiddenImports(layer) {
  const above = LAYERS.slice(0, LAYERS.indexOf(layer));
  const patterns = above.map((name) => ({
    regex: `^(\\.\\./)+${name}/`,
    message: 'Imports point down only.',
  }));
  if (layer !== 'editor') patterns.push({ regex: '^vscode$', message: 'Only editor/ imports vscode.' });
  if (PURE.includes(layer)) {
    patterns.push({
      regex: '^node:(?!path$)|^fast-glob$|/agents/|/transcripts/lines$',
      message: 'This folder does no I/O.',
    });
  }
  return { files: [`src/${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  { ignores: ['dist/', '.cache/'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['src/**'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  {
    files: ['src/cli.ts', 'src/worker.ts', 'src/job-worker.ts', 'src/guard*.ts'],
    rules: { 'no-restricted-imports': ['error', 'vscode'] },
  },
  ...LAYERS.map(forbiddenImports),
  {
    files: ['**/*.{mjs,cjs}'],
    languageOptions: { globals: { Buffer: 'readonly', console: 'readonly', process: 'readonly' } },
  },
);
