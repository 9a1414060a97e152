import { setUp } from './setup.js';

setUp();
// The demo runs in this very process, so that every signal reaches it.
process.argv.splice(2, 0, 'demo');
await import('../services/cli/bin/bestboard.js');
