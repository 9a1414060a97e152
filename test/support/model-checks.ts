import { CATEGORIES, firstDifference, productIdOf } from '@bestboard/testkit';
import { expect } from 'vitest';
import { INGEST_KEY, search } from './shop.ts';

/** With no key and with one, and how far down each sees. */
const READERS = [
  [{}, 1000],
  [{ authorization: `Bearer ${INGEST_KEY}` }, Number.POSITIVE_INFINITY],
];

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
    const ranks = view.ranks(facets);
    const last = [...ranks.keys()].slice(-1);
    const pinned = expected.filter((entry) => entry.pinned).map((entry) => entry.productId);
    const productId = [
      ...new Set([...last, ...pinned, ...Array.from({ length: 20 }, (_, index) => productIdOf(index * 61))]),
    ];
    for (const [headers, places] of READERS) {
      const rankOf = (id) => (ranks.get(id) <= places ? ranks.get(id) : null);
      await poll(async () => (await shop.get('/ranks', { ...facets, productId }, headers)).list).toEqual(
        productId.map((id) => ({ productId: id, rank: rankOf(id) })),
      );
      for (const id of last)
        await poll(
          async () => (await shop.get(`/products/${encodeURIComponent(id)}`, facets, headers)).rank,
        ).toBe(rankOf(id));
    }
  },

  async bestPlaces({ algorithm: _, category: __, fill: ___, ...facets }) {
    const productId = view.list(facets)[4]?.productId;
    if (productId === undefined) return;
    const rankIn = (category) => view.ranks({ ...facets, category }).get(productId);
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
    expect(rank, path).toBe(view.ranks(query).get(entry.productId));
    expect(score / entry.score, path).toBeCloseTo(1, 10);
    expect(Object.fromEntries(signals.map(({ signal, count }) => [signal, count])), path).toEqual(counts);
    expect(
      history.reduce((sum, bucket) => sum + bucket.signals.views, 0),
      path,
    ).toBe(counts.views);
  },
});
