import { defineConfig } from 'vitest/config';

export default defineConfig({
  cacheDir: '../../node_modules/.vite/client',
  // Not `*.test.ts`, so that `npm test` needs no client.
  test: { name: 'client', include: ['*.client.ts'], testTimeout: 180_000, maxWorkers: 2 },
});
