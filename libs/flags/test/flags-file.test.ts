import { readFile, writeFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { createFlags, setSplit, switchOff } from '../src/index.ts';
import { deal, open, rankings, rollout, scratchOptions, served, variants, writeFlag } from './fixtures.ts';

test('the file starts with the flags off, and a split, new weights and the kill switch apply live', async () => {
  const options = await scratchOptions();
  const flags = await open(options);
  expect(flags.describe('POPULARITY')).toMatchObject({ state: 'off', url: null });

  const mine = { name: 'mine', percent: 25, algorithm: { weights: { carts: 1 } } };
  await setSplit(options, 'POPULARITY', [mine, { name: 'count', percent: 75 }]);
  await expect.poll(() => deal(flags, 'userId').mine).toBeCloseTo(500, -2);

  await setSplit(options, 'POPULARITY', [{ name: 'mine', percent: 100 }]);
  await expect.poll(() => deal(flags)).toEqual({ mine: 2000 });

  await switchOff(options, 'POPULARITY');
  await expect.poll(() => served(flags)).toBe('count');
});

test('a broken edit is reported and keeps the last good flags, also over a restart', async () => {
  const options = await scratchOptions();
  await writeFlag(options.flagsFile, { strategies: [rollout(variants({ log: 1000 }))] });
  const flags = await open(options);
  await writeFlag(options.flagsFile, { enabled: 'no' });
  await expect.poll(() => flags.status().problem).toContain('features.0.enabled');
  expect(served(flags)).toBe('log');

  const restarted = await open(options);
  expect([served(restarted), restarted.status().reachable]).toEqual(['log', false]);
  await writeFlag(options.flagsFile, { enabled: false });
  await expect.poll(() => [served(restarted), restarted.status().problem]).toEqual(['count', null]);
});

test('a broken file is never overwritten', async () => {
  const options = await scratchOptions();
  await writeFile(options.flagsFile, '{"features": [');
  await expect(switchOff(options, 'POPULARITY')).rejects.toThrow('not valid JSON');
  expect(await readFile(options.flagsFile, 'utf8')).toBe('{"features": [');
});

test('only the missing flags are created', async () => {
  const options = { ...(await scratchOptions()), rankings: { ...rankings, NEW: rankings.POPULARITY } };
  expect(await createFlags(options)).toEqual(['ranking-new']);
  expect(await createFlags(options)).toEqual([]);
});

test.each([
  ['POPULARITY', { count: 50, log: 40 }, 'must total 100, not 90'],
  ['POPULARITY', { count: 150, log: -50 }, 'must be a percentage'],
  ['POPULARITY', { count: 49.95, log: 50.05 }, 'at most one decimal'],
  ['POPULARITY', { count: 50, lgo: 50 }, 'none of the algorithms count, log, linear'],
  ['toString', { count: 100 }, 'the choices are POPULARITY'],
])('the split %s %j is refused', async (ranking, percents, cause) => {
  const options = await scratchOptions();
  const shares = Object.entries(percents).map(([name, percent]) => ({ name, percent }));
  await expect(setSplit(options, ranking, shares)).rejects.toThrow(cause);
  expect((await open(options)).describe('POPULARITY').state).toBe('off');
});
