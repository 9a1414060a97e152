import { execFile } from 'node:child_process';
import { shippedFile } from '@bestboard/runtime';
import { scratchFolder } from '@bestboard/testkit';
import { expect, test } from 'vitest';

const TIMEOUT_MS = 300_000;

function runChaos(...args) {
  const command = ['--import', 'tsx', shippedFile('scripts/chaos/main.ts'), '--short', ...args];
  const options = { env: { ...process.env, TMPDIR: scratchFolder() }, timeout: TIMEOUT_MS - 20_000 };
  return new Promise((resolve) => {
    execFile(process.execPath, command, options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, output: stdout + stderr }),
    );
  });
}

test('the short fault run ends with every board exact', { timeout: TIMEOUT_MS }, async () => {
  expect(await runChaos()).toEqual({ code: 0, output: expect.stringContaining('PASSED') });
});

test('with a safeguard removed, the fault run finds wrong scores', { timeout: TIMEOUT_MS }, async () => {
  expect(await runChaos('--without', 'takeover', '--faults', 'drop-replies', '--events', '4000')).toEqual({
    code: 1,
    output: expect.stringMatching(/FAILED: drop-replies: .* but the model has/),
  });
});
