import { defineConfig } from 'vitest/config';

const CHAOS = 'infra/test/chaos.test.ts';
/** These share a helper that cleans up after each file. */
const ISOLATED = ['packages/formats/test/*.test.ts'];

const common = {
  // Most tests wait for a socket or a timer, so more files run at once than there are cores.
  maxWorkers: 4,
  // A test may start a dozen processes, and each takes seconds on a busy machine.
  testTimeout: 180_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 60_000 } },
  sequence: { groupOrder: 0 },
  // Otherwise the dashboard's style sheet would be served empty.
  css: true,
  // With no key, AWS's client would ask a cloud's metadata address for one.
  env: { AWS_EC2_METADATA_DISABLED: 'true' },
  // Compiling the product takes longer than most test files do, so the result is kept between runs.
  experimental: { fsModuleCache: true },
};

export default defineConfig({
  test: {
    globalSetup: ['packages/testkit/src/global-setup.ts'],
    projects: [
      { test: { ...common, name: 'isolated', include: ISOLATED } },
      {
        test: {
          ...common,
          name: 'tests',
          include: ['{apps,packages}/*/test/**/*.test.ts', 'infra/test/**/*.test.ts'],
          exclude: [CHAOS, ...ISOLATED, '**/node_modules/**'],
          // Loading the product and its libraries afresh would cost each file a second or two.
          isolate: false,
        },
      },
      // Its trials start dozens of processes, which would starve any test beside them.
      {
        test: { name: 'chaos', include: [CHAOS], hookTimeout: 120_000, maxConcurrency: 6, sequence: { groupOrder: 1 } },
      },
    ],
  },
});
