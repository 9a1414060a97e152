import { readdirSync } from 'node:fs';
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { scratchFolder } from '@bestboard/testkit';
import { expect, test } from 'vitest';
import { withLock } from '../src/system/lock.ts';

test('rivals for a lock each get it, one at a time', async () => {
  const folder = scratchFolder();
  let count = 0;
  const increment = async () => {
    const seen = count;
    await yieldToOthers();
    count = seen + 1;
  };
  const rival = async () => {
    for (let round = 0; round < 10; round++) await withLock(folder, increment);
  };
  await Promise.all(Array.from({ length: 8 }, rival));
  expect(count).toBe(80);
  expect(readdirSync(folder)).toEqual([]);
});
