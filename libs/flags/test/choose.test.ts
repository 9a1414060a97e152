import { describe, expect, test } from 'vitest';
import { deal, facets, openWith, rankings, rollout, variants } from './fixtures.ts';

const half = variants({ count: 500, log: 500 });
const json = (value: unknown) => ({ payload: { type: 'json', value: JSON.stringify(value) } });
const women = { constraints: [{ contextName: 'gender', operator: 'IN', values: ['F'] }] };
const user = { userId: 'u' };

describe('a split', () => {
  test.each([
    ['strategy', { strategies: [rollout(variants({ log: 800, linear: 200 }))] }],
    ['flag', { strategies: [rollout([])], variants: variants({ log: 800, linear: 200 }) }],
    ['flag with no strategy', { variants: variants({ log: 800, linear: 200 }) }],
  ])('on the %s deals shoppers by weight, and leaves other requests on the default', async (_, flag) => {
    const flags = await openWith(flag);
    expect(deal(flags, 'userId')).toEqual({ log: expect.closeTo(1600, -2), linear: expect.closeTo(400, -2) });
    expect(deal(flags)).toEqual({ count: 2000 });
    expect(flags.choose('POPULARITY', user, facets).experiment).toBe(flags.describe('POPULARITY').experiment);
    expect(flags.choose('POPULARITY', {}, facets).experiment).toBeUndefined();
  });

  test.each(['default', 'userId', 'sessionId', 'random', 'category'])(
    'keeps each shopper on one choice with stickiness %s',
    async (stickiness) => {
      const flags = await openWith({ strategies: [rollout(half, {}, { stickiness })] });
      for (const field of ['userId', 'sessionId'] as const) {
        for (let n = 0; n < 50; n++) {
          const ask = (category: string) =>
            flags.choose('POPULARITY', { [field]: `id${n}` }, { ...facets, category });
          expect(ask('bags')).toBe(ask('shoes'));
        }
        expect(deal(flags, field).log).toBeCloseTo(1000, -2.3);
      }
    },
  );

  test('follows a user from session to session', async () => {
    const flags = await openWith({ strategies: [rollout(half)] });
    const choices = Array.from({ length: 50 }, (_, n) =>
      flags.choose('POPULARITY', { ...user, sessionId: `s${n}` }, facets),
    );
    expect(new Set(choices).size).toBe(1);
  });

  test('measures only those whom its strategy admits', async () => {
    const flags = await openWith({ strategies: [rollout(half, women), rollout(variants({ log: 1000 }))] });
    expect(flags.choose('POPULARITY', user, { ...facets, gender: 'F' }).experiment?.control).toBe('count');
    expect(flags.choose('POPULARITY', user, facets)).toEqual({
      variant: 'log',
      algorithm: rankings.POPULARITY.algorithms.log,
      key: expect.any(String),
    });
    expect(flags.describe('POPULARITY').rules.map((rule) => rule.conditions)).toEqual([['gender IN F'], []]);
  });

  test('that differs from an earlier one is served, but not measured', async () => {
    const flags = await openWith({
      strategies: [rollout(half, women), rollout(variants({ log: 9, linear: 1 }))],
    });
    expect(flags.choose('POPULARITY', user, facets).experiment).toBeUndefined();
    expect(flags.describe('POPULARITY').problems).toEqual([
      expect.stringContaining('one experiment at a time'),
    ]);
  });

  test('gets a new key with its shares or weights, but not with a wider rollout', async () => {
    const keyOf = async (strategy: object) =>
      (await openWith({ strategies: [strategy] })).describe('POPULARITY').experiment?.key;
    const key = await keyOf(rollout(half, {}, { rollout: '10' }));
    expect(await keyOf(rollout(half))).toBe(key);
    expect(await keyOf(rollout(variants({ count: 600, log: 400 })))).not.toBe(key);
    expect(
      await keyOf(rollout(variants({ count: 500, log: 500 }, json({ weights: { views: 1 } })))),
    ).not.toBe(key);
  });
});

describe('one variant', () => {
  test('for everyone also reaches requests with no shopper, and is no experiment', async () => {
    const flags = await openWith({ strategies: [rollout(variants({ count: 0, log: 1000 }))] });
    expect([deal(flags), deal(flags, 'sessionId')]).toEqual([{ log: 2000 }, { log: 2000 }]);
    expect(flags.describe('POPULARITY').experiment).toBeNull();
  });

  test('for a share of shoppers never reaches requests with no shopper', async () => {
    const flags = await openWith({ strategies: [rollout(variants({ log: 1000 }), {}, { rollout: '99' })] });
    expect(deal(flags)).toEqual({ count: 2000 });
    expect(deal(flags, 'userId').log).toBeCloseTo(1980, -2);
  });

  test('for a segment follows the facets', async () => {
    const strategies = [rollout(variants({ log: 1000 }), { segments: [7] })];
    const flags = await openWith({ strategies }, { segments: [{ id: 7, ...women }] });
    expect(deal(flags, undefined, { ...facets, gender: 'F' })).toEqual({ log: 2000 });
    expect(deal(flags)).toEqual({ count: 2000 });
  });

  test('takes its weights from a payload, under a cache key of its own', async () => {
    const algorithm = { weights: { views: 0.5, orders: 0.1 }, halfLifeHours: 6 };
    const flags = await openWith({
      strategies: [rollout(variants({ count: 1000 }, json(algorithm)), women)],
    });
    const choice = flags.choose('POPULARITY', user, { ...facets, gender: 'F' });
    expect(choice).toMatchObject({ variant: 'count', algorithm });
    expect(choice.key).not.toBe(flags.choose('POPULARITY', user, facets).key);
  });
});

describe('the default algorithm is served', () => {
  test.each([
    ['off', { enabled: false }],
    ['missing', { name: 'another-flag' }],
  ])('when the flag is %s', async (state, flag) => {
    const flags = await openWith({ strategies: [rollout(half)], ...flag });
    expect(deal(flags, 'userId')).toEqual({ count: 2000 });
    expect(flags.describe('POPULARITY')).toMatchObject({ state, experiment: null, problems: [] });
  });

  test.each([
    [{ name: 'lgo' }, 'none of the algorithms count, log, linear'],
    [{ name: 'constructor' }, 'none of the algorithms'],
    [{ name: 'a\u001b[2J', ...json({ weights: { views: 1 } }) }, 'printable characters'],
    [{ name: 'log', payload: { type: 'json', value: '{' } }, 'not valid JSON'],
    [{ name: 'mine', ...json({ weights: { veiws: 1 } }) }, 'veiws'],
    [{ name: 'mine', ...json({ weights: { views: 0 } }) }, 'above zero'],
  ])('for the variant %j, which is reported and stops the measuring', async (variant, cause) => {
    const flags = await openWith({ strategies: [rollout([half[0] ?? {}, { weight: 500, ...variant }])] });
    expect(deal(flags, 'userId')).toEqual({ count: 2000 });
    expect(flags.describe('POPULARITY')).toMatchObject({
      experiment: null,
      problems: [expect.stringContaining(cause), expect.stringContaining('not measured')],
    });
  });
});
