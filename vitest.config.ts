import { defineConfig } from 'vitest/config';

const CHAOS = 'infra/test/chaos.test.ts';

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'tests',
          include: ['{apps,packages}/*/test/**/*.test.ts', 'infra/test/**/*.test.ts'],
          exclude: [CHAOS, '**/node_modules/**'],
          globalSetup: ['packages/testkit/src/global-setup.ts'],
          // Most tests wait for a socket or a timer, so more files run at once than there are cores.
          maxWorkers: 3,
          testTimeout: 120_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 60_000 } },
          sequence: { groupOrder: 0 },
        },
      },
      // Its trials start dozens of processes, which would starve any test beside them.
      {
        test: { name: 'chaos', include: [CHAOS], hookTimeout: 120_000, maxConcurrency: 6, sequence: { groupOrder: 1 } },
      },
    ],
  },
});
