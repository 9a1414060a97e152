import { runOrExit, setUp } from './setup.js';

setUp();
runOrExit(process.execPath, ['--import', 'tsx', 'scripts/setup-test-tools.ts']);
// Vitest runs in this very process, so that every signal reaches it.
process.argv.splice(2, 0, 'run');
await import('../node_modules/vitest/vitest.mjs');
