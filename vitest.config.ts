import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{libs,services}/*/test/**/*.test.ts', 'test/**/*.test.ts'],
    globalSetup: ['libs/testkit/src/servers/global-setup.ts'],
    maxWorkers: 2,
    // Tests run real servers, on machines that may be busy.
    testTimeout: 120_000,
    hookTimeout: 180_000,
    teardownTimeout: 90_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
