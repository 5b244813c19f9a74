import { readFileSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

/** Memblame flushes every file that it writes, which costs nothing in memory. A container's is too small, or runs no script. */
function hasMemoryDisk(): boolean {
  if (process.platform !== 'linux') return false;
  if (!/ \/dev\/shm tmpfs rw(?!.*noexec)/.test(readFileSync('/proc/mounts', 'utf8'))) return false;
  const { bavail, bsize } = statfsSync('/dev/shm');
  return bavail * bsize > 2 ** 31;
}

/** A test that gives no home of its own must not find the developer's agents. */
const NO_OTHER_AGENTS = Object.fromEntries(
  ['CODEX_HOME', 'OPENCLAW_STATE_DIR', 'GEMINI_CLI_HOME'].map((name) => [
    name,
    join(tmpdir(), 'memblame-no-agent'),
  ]),
);

export default defineConfig({
  test: {
    // Loading the source again for each file would take longer than most of the tests.
    isolate: false,
    unstubEnvs: true,
    tags: [
      {
        name: 'slow',
        description:
          'Kills, full disks, size limits and every command on every secret. `npm run test:quick` leaves them out.',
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
          env: { ...NO_OTHER_AGENTS, ...(hasMemoryDisk() && { TMPDIR: '/dev/shm' }) },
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
