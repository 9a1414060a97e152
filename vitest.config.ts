import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Each takes over a minute. Started last, one of them would run on alone. */
const LONGEST = /\/(chaos|model|measuring|postgres-outages)\.test\.ts$/;

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isLong = (file: TestSpecification) => Number(LONGEST.test(file.moduleId));
    return (await super.sort(files)).sort((a, b) => isLong(b) - isLong(a));
  }
}

export default defineConfig({
  test: {
    include: ['{libs,services}/*/test/**/*.test.ts', 'test/**/*.test.ts'],
    globalSetup: ['libs/testkit/src/servers/global-setup.ts'],
    // More than two cores' worth, since many tests wait out a time-out.
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
    // Tests run real servers, on machines that may be busy.
    testTimeout: 120_000,
    hookTimeout: 180_000,
    teardownTimeout: 90_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
