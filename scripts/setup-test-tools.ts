// Installs the large tools before the tests start, so that no download counts against a timeout.
import { installKafka, installUnleash } from '@bestboard/local-stack';
import { createLogger, describeError } from '@bestboard/runtime';
import { findChromium, findPgBouncer } from '@bestboard/testkit';

const log = createLogger('info');
const installs = await Promise.allSettled([
  installKafka(log),
  installUnleash(log),
  findChromium(log),
  findPgBouncer(log),
]);
for (const install of installs) {
  // The other tests can still run.
  if (install.status === 'rejected') console.error(`Some tests will fail: ${describeError(install.reason)}`);
}
