import { expect, test } from 'vitest';
import { firstDifference } from '../src/model/compare.ts';

const entry = (score) => ({ rank: 1, productId: 'mug', previousRank: null, score });

test.each([undefined, null, Number.NaN, Number.POSITIVE_INFINITY, 0, 0.700001])(
  'a served score of %s does not pass for 0.7',
  (score) => {
    expect(firstDifference([entry(score)], [entry(0.7)])).toBe(
      `served #1 mug, previously null (${score}), but the model has #1 mug, previously null (0.7)`,
    );
  },
);

test("a NaN of the model's own matches nothing", () => {
  for (const score of [0.7, Number.NaN])
    expect(firstDifference([entry(score)], [entry(Number.NaN)])).toBeDefined();
});

test('scores agree to 12 digits, and are left aside where the model gives none', () => {
  expect(firstDifference([entry(0.1 + 0.2)], [entry(0.3)])).toBeUndefined();
  expect(firstDifference([entry(undefined)], [entry(undefined)])).toBeUndefined();
});

test('a list that is too short or too long differs', () => {
  expect(firstDifference([], [entry(0.7)])).toMatch(/^served nothing/);
  expect(firstDifference([entry(0.7)], [])).toMatch(/the model has nothing/);
});
