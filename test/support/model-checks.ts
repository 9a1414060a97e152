import { CATEGORIES, firstDifference, productIdOf } from '@bestboard/testkit';
import { expect } from 'vitest';
import { search } from './shop.ts';

/** Each way of reading a shop, held against the model's view of the same moment. */
export const checksOf = (shop, view, nowMs) => ({
  async adminPage(query, size, page) {
    const from = (page - 1) * size;
    const all = view.list(query);
    const { list, pagination, stale } = await shop.scored({ ...query, size, page });
    const place = `${new Date(nowMs).toISOString()} ${JSON.stringify({ ...query, size, page })}`;
    expect(firstDifference(list, all.slice(from, from + size)), place).toBeUndefined();
    expect(stale, place).toBe(false);
    expect(pagination.hasNext, place).toBe(all.length > from + size);
    const signalsOf = view.signals(query);
    for (const { productId, signals } of list.slice(0, 20))
      expect(signals, `${place} ${productId}`).toEqual(signalsOf(productId));
  },

  /** Public replies may be a moment behind. */
  async publicReplies({ algorithm: _, ...query }) {
    const place = `${new Date(nowMs).toISOString()} public ${JSON.stringify(query)}`;
    const poll = (read) => expect.poll(read, { message: place, timeout: 15_000, interval: 100 });
    const expected = view
      .list(query)
      .slice(0, 30)
      .map(({ score: _score, ...entry }) => entry);
    await poll(async () =>
      firstDifference((await shop.get('/rankings', { ...query, size: 30 })).list, expected),
    ).toBeUndefined();

    const { fill: __, ...facets } = query;
    const own = view.list(facets);
    const rankOf = (productId) => own.find((entry) => entry.productId === productId)?.rank ?? null;
    const last = own.slice(-1).map((entry) => entry.productId);
    const productId = [
      ...new Set([...last, ...Array.from({ length: 20 }, (_, index) => productIdOf(index * 61))]),
    ];
    await poll(async () => (await shop.get('/ranks', { ...facets, productId })).list).toEqual(
      productId.map((id) => ({ productId: id, rank: rankOf(id) })),
    );
    for (const id of last)
      await poll(async () => (await shop.get(`/products/${encodeURIComponent(id)}`, facets)).rank).toBe(
        rankOf(id),
      );
  },

  async bestPlaces({ algorithm: _, category: __, fill: ___, ...facets }) {
    const productId = view.list(facets)[4]?.productId;
    if (productId === undefined) return;
    const rankIn = (category) =>
      view.list({ ...facets, category }).find((entry) => entry.productId === productId)?.rank;
    const ranks = [['ALL', rankIn(undefined)], ...CATEGORIES.map((path) => [path, rankIn([path])])];
    const served = async () => {
      const { places } = await shop.get(`/products/${encodeURIComponent(productId)}/places`, facets);
      return Object.fromEntries(places.map(({ category, rank }) => [category, rank]));
    };
    await expect
      .poll(served, { timeout: 15_000 })
      .toEqual(Object.fromEntries(ranks.filter(([, rank]) => rank <= 1000)));
  },

  async explanation({ fill: _, ...query }) {
    const entry = view.list(query).findLast((each) => !each.pinned);
    if (!entry) return;
    const path = `/products/${encodeURIComponent(entry.productId)}/explain?${search(query)}`;
    const { rank, score, signals, history } = await shop.admin('GET', path);
    const counts = view.signals(query)(entry.productId);
    expect(rank, path).toBe(entry.rank);
    expect(score / entry.score, path).toBeCloseTo(1, 10);
    expect(Object.fromEntries(signals.map(({ signal, count }) => [signal, count])), path).toEqual(counts);
    expect(
      history.reduce((sum, bucket) => sum + bucket.signals.views, 0),
      path,
    ).toBe(counts.views);
  },
});
