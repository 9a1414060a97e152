import { describe, expect, test } from 'vitest';
import { sequentialMultiplier } from '../src/confidence-sequence.ts';
import { analyse, NO_SHOPPERS, type Totals, type VariantTotals } from '../src/index.ts';

function variant(name: string, shoppers: number, converted: number, more: Partial<VariantTotals> = {}) {
  return { name, share: 0.5, totals: { ...NO_SHOPPERS, shoppers, converted }, mixed: NO_SHOPPERS, ...more };
}
const third = { share: 1 / 3 };

describe('verdict', () => {
  test.each([
    ['no shoppers', [0, 0], [0, 0], 'insufficient-data', null],
    ['few shoppers', [99, 0], [99, 90], 'insufficient-data', null],
    ['few buyers', [1000, 0], [1000, 9], 'insufficient-data', null],
    ['a gap that one look would call significant', [5000, 100], [5000, 135], 'no-difference-yet', null],
    ['everyone buying', [500, 500], [500, 500], 'no-difference-yet', null],
    ['a clear rise', [20_000, 400], [20_000, 600], 'winner', 'b'],
    ['a clear fall', [20_000, 600], [20_000, 400], 'winner', 'a'],
    ['nobody against everybody', [100, 0], [100, 100], 'winner', 'b'],
    ['a skewed split', [20_000, 400], [19_000, 900], 'invalid', null],
  ] as const)('with %s', (_, [aShoppers, aBuyers], [bShoppers, bBuyers], verdict, winner) => {
    const result = analyse([variant('a', aShoppers, aBuyers), variant('b', bShoppers, bBuyers)], 'a');
    expect(result).toMatchObject({ verdict, winner });
    // JSON would turn NaN and Infinity into null.
    expect(JSON.parse(JSON.stringify(result))).toEqual(result);
  });

  test('is explained in a sentence', () => {
    expect(analyse([variant('count', 20_000, 400), variant('log', 20_000, 600)], 'count').explanation).toBe(
      'log wins: 3% of its shoppers bought, against 2% with count, a gap too large to be chance.',
    );
  });

  test('needs a larger gap when there are more variants', () => {
    expect(analyse([variant('a', 20_000, 400), variant('b', 20_000, 498)], 'a').verdict).toBe('winner');
    const three = [400, 498, 400].map((buyers, n) => variant(`v${n}`, 20_000, buyers, third));
    expect(analyse(three, 'v0').verdict).toBe('no-difference-yet');
  });

  test('names the best of those that beat the control, and the control only if it beats all', () => {
    const run = (...buyers: number[]) =>
      analyse(
        buyers.map((count, n) => variant(`v${n}`, 20_000, count, third)),
        'v0',
      );
    expect(run(400, 600, 620)).toMatchObject({ winner: 'v2', explanation: expect.stringContaining('by v1') });
    expect(run(600, 400, 590)).toMatchObject({
      winner: null,
      explanation: expect.stringContaining('with v1'),
    });
    expect(run(600, 400, 410).winner).toBe('v0');
  });

  test('is not fooled when a small variant loses its buyers to logging in', () => {
    // Both convert at 5%. A tenth are guests who log in to buy, and are then dealt a variant again.
    const large = variant('a', 89_100, 4140, { share: 0.9, mixed: { shoppers: 900, converted: 360 } });
    const small = variant('b', 9100, 140, { share: 0.1, mixed: { shoppers: 900, converted: 360 } });
    expect(analyse([large, small], 'a')).toMatchObject({ verdict: 'no-difference-yet', mixedShoppers: 1800 });
  });
});

describe('statistics', () => {
  test('the sample ratio is tested against the planned shares', () => {
    const ratio = (a: number, b: number, share = 0.5) =>
      analyse([variant('a', a, 0, { share }), variant('b', b, 0, { share: 1 - share })], 'a').sampleRatio;
    // χ² = 4 and χ² = 10.89 with one degree of freedom: |z| = 2 and 3.3.
    expect(ratio(5100, 4900)).toEqual({ pValue: expect.closeTo(0.0455, 4), mismatch: false });
    expect(ratio(5165, 4835)).toEqual({ pValue: expect.closeTo(0.000967, 5), mismatch: true });
    expect(ratio(9000, 1000, 0.9).mismatch).toBe(false);
    expect(ratio(50_000_000, 0)).toEqual({ pValue: 0, mismatch: true });
    expect(ratio(6, 0)).toEqual({ pValue: null, mismatch: false });
  });

  test('the boundary is where the mixture likelihood ratio reaches 1/α', () => {
    const information = (40_000 * 7.936155) / 5000;
    const z = sequentialMultiplier(40_000, 0.05);
    const ratio = Math.exp((z ** 2 * information) / (2 * (information + 1))) / Math.sqrt(information + 1);
    expect(ratio).toBeCloseTo(20, 3);
  });

  test('means are compared by their own spread', () => {
    // Half of the shoppers view `each` products, and half none.
    const viewing = (each: number): Totals => ({
      ...NO_SHOPPERS,
      shoppers: 20_000,
      views: 10_000 * each,
      viewsSquares: 10_000 * each ** 2,
    });
    const variants = [variant('a', 0, 0, { totals: viewing(6) }), variant('b', 0, 0, { totals: viewing(8) })];
    const [control, challenger] = analyse(variants, 'a').variants;
    const margin = sequentialMultiplier(40_000, 0.05) * Math.sqrt((9 + 16) / 19_999);
    expect(control?.viewsPerShopper).toEqual({ value: 3, difference: null, lift: null });
    expect(challenger?.viewsPerShopper).toEqual({
      value: 4,
      difference: { estimate: 1, low: expect.closeTo(1 - margin, 9), high: expect.closeTo(1 + margin, 9) },
      lift: {
        estimate: expect.closeTo(1 / 3),
        low: expect.closeTo(0.291, 3),
        high: expect.closeTo(0.377, 3),
      },
    });
    expect(challenger?.revenuePerShopper).toEqual({ value: 0, difference: null, lift: null });
  });

  test('lift and difference agree on whether there is a gap', () => {
    for (let buyers = 280; buyers < 540; buyers += 3) {
      const { variants } = analyse([variant('a', 20_000, 400), variant('b', 20_000, buyers)], 'a');
      const signs = [variants[1]?.conversion.lift, variants[1]?.conversion.difference].map((interval) =>
        [interval?.low, interval?.high].map((bound) => Math.sign(bound ?? Number.NaN)),
      );
      expect(signs[0]).toEqual(signs[1]);
    }
  });
});
