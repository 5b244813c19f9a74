import { defineConfig } from 'vitest/config';

export default defineConfig({
  cacheDir: '../../node_modules/.vite/screenshots',
  test: {
    include: ['*.shots.ts'],
    globalSetup: '../editor/driver/find-editor.ts',
    testTimeout: 300_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
