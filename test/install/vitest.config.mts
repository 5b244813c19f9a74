import { defineConfig } from 'vitest/config';

export default defineConfig({
  cacheDir: '../../node_modules/.vite/install',
  // Not `*.test.ts`, so that `npm test` needs no registry.
  test: { name: 'install', include: ['*.install.ts'], testTimeout: 600_000 },
});
