import { expect, test } from 'vitest';
import { BackerSample, Calendar, DAY_MS, judgeCrowd, mannerOf, Usual } from '../src/index.ts';

const keys = (from, count) => Array.from({ length: count }, (_, index) => from + index);

function sampleOf(viewers, most) {
  const sample = new BackerSample(most);
  for (const key of viewers) sample.add(key, DAY_MS + (key % 1000), 'views', 1, 1);
  return sample;
}

test('a sample stays within its size, favours no time of arrival, and holds all that its shoppers did', () => {
  const sample = sampleOf([...keys(2, 50_000), ...keys(2, 50_000)], 400);
  const backers = [...sample.backers.values()];
  expect(backers.length).toBeLessThanOrEqual(400);
  expect(backers.length / sample.sampledShare / 50_000).toBeCloseTo(1, 0.5);
  expect(backers.filter(({ key }) => key < 25_000).length / backers.length).toBeCloseTo(0.5, 1);
  expect(new Set(backers.map(({ points }) => points))).toEqual(new Set([2]));

  expect(sample.mayHideOneWhoMade(100_000)).toBe(false);
  sample.add(60_000, DAY_MS, 'views', 20_000, 20_000);
  expect(sample.mayHideOneWhoMade(120_000)).toBe(true);
});

test("a verdict on a sample says so, and gives the whole ring's share", () => {
  const crowdOf = (productId, viewers, isLoner) => {
    const { backers, sampledShare } = sampleOf(viewers, 400);
    const shoppers = [...backers.values()].map((backer) => ({
      ...backer,
      id: String(backer.key),
      kind: 'user',
      manner: mannerOf(backer, null, isLoner(backer.key)),
    }));
    return { productId, points: viewers.length, shoppers, sampledShare, orders: 0, soonCancelled: 0 };
  };
  const honest = keys(1, 8).map((product) =>
    crowdOf(`p${product}`, keys(1000 * product, 300), (key) => key % 10 === 0),
  );
  const boosted = crowdOf('boosted', keys(100_000, 20_000), (key) => key >= 105_000 || key % 10 === 0);
  const usual = new Usual();
  for (const crowd of [...honest, boosted]) usual.learnFrom(crowd);
  const standard = {
    usual,
    signals: ['views'],
    calendar: new Calendar('UTC'),
    days: { firstDay: 1, lastDay: 1 },
  };

  expect(honest.flatMap((crowd) => judgeCrowd(crowd, standard) ?? [])).toEqual([]);
  const { reasons, share } = judgeCrowd(boosted, standard);
  expect(reasons).toEqual([
    { code: 'nothing-else', text: expect.stringMatching(/^In a sample of \d+ shoppers: .* on 1970-01-02\./) },
  ]);
  expect(share).toBeCloseTo(0.775, 0.7);
});
