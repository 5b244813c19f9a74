import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // Loading the source again for each file would take longer than most of the tests.
    isolate: false,
    unstubEnvs: true,
    tags: [
      {
        name: 'slow',
        description: 'Kills, full disks and size limits. `npm run test:quick` leaves them out.',
      },
    ],
    projects: [
      {
        extends: true,
        test: {
          name: 'core',
          include: ['test/**/*.test.ts'],
          exclude: ['test/editor/*.test.ts'],
          maxWorkers: '100%',
          testTimeout: 60_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'editor',
          include: ['test/editor/*.test.ts'],
          globalSetup: 'test/editor/driver/find-editor.ts',
          // An editor takes ten seconds to start, so all files share one, after the other tests have run.
          maxWorkers: 1,
          sequence: { groupOrder: 1 },
          testTimeout: 180_000,
          hookTimeout: 180_000,
          expect: { poll: { timeout: 30_000, interval: 50 } },
        },
      },
    ],
  },
});
