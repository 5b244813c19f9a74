import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'core',
          include: ['test/**/*.test.ts'],
          exclude: ['test/editor/*.test.ts'],
          testTimeout: 60_000,
        },
      },
      {
        test: {
          name: 'editor',
          include: ['test/editor/*.test.ts'],
          globalSetup: 'test/editor/driver/find-editor.ts',
          // An editor takes ten seconds to start, so all files share one, after the other tests have run.
          isolate: false,
          maxWorkers: 1,
          sequence: { groupOrder: 1 },
          // A click can be lost to a redraw on a busy machine. The report names each test that needed this.
          retry: 1,
          testTimeout: 180_000,
          hookTimeout: 180_000,
          expect: { poll: { timeout: 30_000, interval: 50 } },
        },
      },
    ],
  },
});
