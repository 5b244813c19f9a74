import { readdirSync } from 'node:fs';
import { join } from 'node:path';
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
  'opinions',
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

const ADAPTERS = readdirSync(join(import.meta.dirname, 'src/agents'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);
// Files of one adapter import each other as `./name`, which this does not match.
const NO_ADAPTER = {
  regex: `^\\..*/(${ADAPTERS.join('|')})(/|$)`,
  message: 'Only agents/registry.ts imports an adapter.',
};
const NO_VSCODE = { regex: '^vscode$', message: 'Only editor/ imports vscode.' };

function restricted(files, patterns) {
  return { files, rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

function forbiddenIn(layer) {
  const above = LAYERS.slice(0, LAYERS.indexOf(layer));
  const patterns = above.map((name) => ({
    regex: `^(\\.\\./)+${name}/`,
    message: 'Imports point down only.',
  }));
  if (layer !== 'editor') patterns.push(NO_VSCODE);
  if (PURE.includes(layer)) {
    patterns.push({
      regex: '^node:(?!path$)|^fast-glob$|/agents/|/transcripts/lines$',
      message: 'This folder does no I/O.',
    });
  }
  return patterns;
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
  restricted(['src/*.ts'], [NO_ADAPTER, NO_VSCODE]),
  restricted(['src/extension.ts'], [NO_ADAPTER]),
  ...LAYERS.map((layer) => restricted([`src/${layer}/**`], [...forbiddenIn(layer), NO_ADAPTER])),
  restricted(['src/agents/registry.ts'], forbiddenIn('agents')),
  {
    files: ['**/*.{mjs,cjs}'],
    languageOptions: { globals: { Buffer: 'readonly', console: 'readonly', process: 'readonly' } },
  },
);
