import { readFile, writeFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { switchOff } from '../src/index.ts';
import { deal, open, openWith, rollout, scratchOptions, served, variants } from './fixtures.ts';

const log = variants({ log: 1000 });
const is = (contextName, operator, given, more = {}) => ({
  contextName,
  operator,
  ...(Array.isArray(given) ? { values: given } : { value: given }),
  ...more,
});
const where = (...constraints) => rollout(log, { constraints });
const problemsOf = (flags) => flags.describe('POPULARITY').problems;

test.each([
  [where(is('country', 'IN', ['KR'])), 'no request meets "country IN KR", since the only fields are userId'],
  [where(is('gender', 'IN', ['female'])), 'gender is one of ALL, F, M'],
  [where(is('age', 'NUM_GT', '30')), 'age is one of ALL, TEENS'],
  [where(is('appName', 'IN', ['storefront'])), 'appName is one of bestboard'],
  [
    where(is('period', 'IN', ['DAILY']), is('period', 'IN', ['WEEKLY'])),
    '"period IN DAILY" and "period IN WEEKLY"',
  ],
  [where(is('userId', 'IN', [])), 'userId IN nothing'],
  [where(is('userId', 'IN', ['id1']), is('userId', 'NOT_IN', ['id1'])), 'no request meets'],
  [where(is('userId', 'NUM_GT', 'many')), 'no request meets'],
  [where(is('category', 'STR_CONTAINS', [])), 'no request meets'],
  [where(is('gender', 'EQUALS', ['ALL'])), 'no operator "EQUALS"'],
  [where(is('currentTime', 'DATE_BEFORE', '2020-01-01T00:00:00Z')), 'from now on'],
  [where(is('currentTime', 'DATE_AFTER', 'soon')), 'from now on'],
  [rollout(log, { segments: [7] }), 'segment 7 is missing'],
  [rollout(log, { name: 'byTenant' }), 'no strategy "byTenant"'],
  [rollout(log, { name: 'userWithId' }), 'its userIds is ""'],
  [rollout(log, {}, { rollout: 'half' }), 'its rollout is "half"'],
])('%j admits nobody, and is reported', async (strategy, cause) => {
  const flags = await openWith({ strategies: [strategy] });
  expect(deal(flags, 'userId')).toEqual({ count: 2000 });
  expect(problemsOf(flags)).toEqual([expect.stringContaining(cause)]);
});

test.each([
  [[where(is('country', 'NOT_IN', ['KR']))], 'Strategy 1 is not narrowed by "country NOT_IN KR"'],
  [[where(is('gender', 'NOT_IN', ['f']))], 'Strategy 1 names "f", which never matches'],
  [[rollout(log), where(is('gender', 'IN', ['F']))], 'Strategy 2 is never reached'],
])('%j admits everyone, and is reported', async (strategies, cause) => {
  const flags = await openWith({ strategies });
  expect([served(flags), problemsOf(flags)]).toEqual(['log', [expect.stringContaining(cause)]]);
});

test('targeting that can match is no problem', async () => {
  const strategies = [
    where(is('gender', 'IN', ['F']), is('age', 'STR_STARTS_WITH', ['t'], { caseInsensitive: true })),
    where(is('category', 'STR_STARTS_WITH', ['women/']), is('category', 'IN', [], { inverted: true })),
    where(is('userId', 'IN', ['7', '8']), is('userId', 'NUM_GT', '7')),
    where(
      is('currentTime', 'DATE_AFTER', '2990-01-01T00:00:00Z'),
      is('currentTime', 'DATE_BEFORE', '2990-01-02T00:00:00Z'),
    ),
    rollout(log, { name: 'userWithId' }, { userIds: 'a, b' }),
    rollout(log, {}, { rollout: '0' }),
    rollout(log),
  ];
  expect(problemsOf(await openWith({ strategies }))).toEqual([]);
});

test("another team's odd flags and segments neither stop ours nor are rewritten, and an odd parent is reported", async () => {
  const options = await scratchOptions();
  const odd = [
    null,
    { name: 'checkout', enabled: true, strategies: [{ name: 'default', parameters: 7 }] },
    { name: 'ranking-of-reviews', enabled: 'yes' },
  ];
  const ours = {
    name: 'ranking-popularity',
    enabled: true,
    strategies: [{ name: 'default', parameters: null, variants: log }],
  };
  const write = (flag) =>
    writeFile(options.flagsFile, JSON.stringify({ features: [...odd, flag], segments: [{ id: 'x' }] }));
  await write(ours);
  const flags = await open(options);
  expect([served(flags), flags.status().problem, problemsOf(flags)]).toEqual(['log', null, []]);

  await write({ ...ours, dependencies: [{ feature: 'checkout' }] });
  await expect.poll(() => problemsOf(flags)).toEqual([expect.stringContaining('its parent "checkout"')]);
  expect(served(flags)).toBe('count');
  await switchOff(options, 'POPULARITY');
  expect(JSON.parse(await readFile(options.flagsFile, 'utf8')).features).toEqual([
    ...odd,
    expect.objectContaining({ enabled: false }),
  ]);
});
