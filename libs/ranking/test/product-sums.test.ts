import { ProductSums } from '@bestboard/ranking';
import { Dice } from '@bestboard/testkit';
import { expect, test } from 'vitest';

test.each([
  ['few of many products', [16_000_000]],
  ['all of few products', [300]],
  ['products whose numbers jump', [40, 5000, 16_000_000]],
])('sums of %s are exact, also beyond 2^53 and back', (_, highestNumbers) => {
  const dice = new Dice(1);
  const sums = new ProductSums();
  const expected = new Map();
  const add = (product, amount) => {
    expected.set(product, (expected.get(product) ?? 0n) + BigInt(amount));
    expect(sums.add(product, amount)).toBe(Number(expected.get(product)));
  };
  for (const highest of highestNumbers) {
    for (let count = 0; count < 2000; count++) {
      const product = 1 + dice.below(highest);
      add(product, dice.below(5) - 2);
      if (dice.chance(0.05)) add(product, 2n ** 56n + 1n);
      if (expected.get(product) > 2n ** 55n && dice.chance(0.5)) add(product, -(2n ** 56n));
    }
  }

  const stored = new Map();
  const copy = new ProductSums();
  copy.addList(sums.toList());
  copy.scanParts((product, part) => stored.set(product, (stored.get(product) ?? 0n) + BigInt(part)));
  expect(stored).toEqual(new Map([...expected].filter(([, sum]) => sum !== 0n)));
  for (const [product, sum] of expected) expect(sums.get(product)).toBe(Number(sum));
  expect(sums.get(16_000_001)).toBe(0);
});
