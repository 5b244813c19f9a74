// The parts of Memblame that training calls, built from the source as it is now.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { build } from 'esbuild';

const outfile = resolve('.cache/train/core.cjs');
await build({
  stdin: {
    contents: `
      export { locate } from './src/agents/registry';
      export { AuditContext } from './src/audit/context';
      export { readStores } from './src/audit/memory-reading';
      export { audit } from './src/audit/pipeline';
      export { searchTranscripts } from './src/audit/search/search-transcripts';
      export { WEIGHTS } from './src/provenance/ranker';
      export { DEFAULT_SETTINGS } from './src/rules/rule';
      export { NO_CACHE } from './src/transcripts/cache';
      export { JobRunner } from './src/transcripts/jobs';
      export { Session } from './test/support/session';`,
    resolveDir: '.',
  },
  outfile,
  bundle: true,
  platform: 'node',
  mainFields: ['module', 'main'],
  logLevel: 'warning',
});

export const core = createRequire(import.meta.url)(outfile);
