import { DAY_MS, PERIODS } from '@bestboard/ranking';
import { range } from 'd3-array';
import { until } from '../../load/timing.ts';
import { categoryOf, PAGE_SIZE, pagePath, productId } from '../../load/workload.ts';
import { START_MS } from '../bench-shop.ts';
import { timeIngest } from '../ingest.ts';
import { readWhenReady } from '../warm.ts';
import { saturate } from '../wrk.ts';
import type { Bench, Part } from './part.ts';
import { liveEvents } from './writes.ts';

const READ_SECONDS = 2;
const DECAY = JSON.stringify({ weights: { views: 0.1, likes: 0.2, orders: 0.7 }, halfLifeHours: 6 });

async function noteRate({ plan, shop, note }: Bench, name: string, paths: string[]): Promise<number> {
  const options = paths[0]?.includes('/admin/') ? { key: shop.api.keys.admin, connections: 1 } : {};
  const { perSecond } = await saturate(shop, `${name}, warm`, paths, plan.scaled(READ_SECONDS), options);
  note(`${name}, reads/s`, perSecond);
  return perSecond;
}

const timeFirst = ({ shop, time }: Bench, name: string, path: string) =>
  time(`${name}, first read`, () => readWhenReady(shop.api, path));

async function timeQuery(bench: Bench, name: string, paths: string[]): Promise<number> {
  await timeFirst(bench, name, paths[0] ?? '');
  return noteRate(bench, name, paths);
}

/** A hundred products from the head of the catalogue to its tail. */
const spread = ({ plan }: Bench) =>
  range(100).map((step) => productId(plan.products - 1 - Math.floor((step * plan.products) / 100)));

export const boards: Part = async (bench) => {
  await timeFirst(bench, 'cold audience', pagePath({ gender: 'M', period: 'HOURLY', ranking: 'LIKE' }));
  for (const period of PERIODS)
    await timeFirst(bench, `cold ${period} board`, pagePath({ gender: 'M', period }));
  await timeFirst(bench, 'cold category', pagePath({ category: categoryOf(0) }));
  const date = new Date(START_MS - 20 * DAY_MS).toISOString().slice(0, 10);
  for (const period of PERIODS) {
    await timeFirst(
      bench,
      `past ${period} board`,
      pagePath({ period, date: period === 'HOURLY' ? `${date}T12` : date }),
    );
  }
  await timeQuery(
    bench,
    'deep rank',
    spread(bench).map((id) => `/api/v1/products/${id}?period=MONTHLY`),
  );
  await timeQuery(bench, 'deep page', [
    pagePath({ period: 'WEEKLY', page: String(Math.ceil(bench.plan.products / 10 / PAGE_SIZE)) }),
  ]);
};

async function cursorPaging(bench: Bench): Promise<void> {
  const paths: string[] = [];
  await bench.time('cursor paging through 1,000', async () => {
    for (let query: Record<string, string> | undefined = {}; query && paths.length < 1000 / PAGE_SIZE; ) {
      paths.push(pagePath(query));
      const cursor: string | null = (await bench.shop.api.page(query)).pagination.next;
      query = cursor ? { cursor } : undefined;
    }
  });
  await noteRate(bench, 'cursor paging', paths);
}

async function decay(bench: Bench): Promise<void> {
  const { api, cli, setExperiment } = bench.shop;
  await cli('flags', 'split', 'POPULARITY', 'decay=100', '--payload', `decay=${DECAY}`);
  // Asked of another board, so that the timed one is still cold.
  await until(
    'the flag is served',
    async () => (await api.page({ period: 'HOURLY' }, 'decay')).variant === 'decay',
  );
  await timeQuery(bench, 'decay', [pagePath({})]);
  await setExperiment(false);
}

async function pins(bench: Bench): Promise<void> {
  const { api, nowMs } = bench.shop;
  const category = categoryOf(1);
  await api.page({ category });
  await bench.time('pin, until it shows', async () => {
    await api.admin('/pins', { productId: productId(1), place: 3, category, endsAt: nowMs() + DAY_MS });
    await until(
      'the pin shows',
      async () => (await api.page({ category })).list.some((entry) => entry.pinned),
      10,
    );
  });
  await noteRate(bench, 'pins', [pagePath({ category })]);
}

async function variants(bench: Bench): Promise<void> {
  const { plan, shop, note, time } = bench;
  const products = range(plan.products).map(productId);
  await time('listing two variants of every product', async () => {
    await shop.api.putProducts(products.map((id) => ({ productId: id, variantIds: [`${id}-S`, `${id}-L`] })));
    await shop.api.caughtUp();
  });
  for (const [name, suffix] of Object.entries({ products: '', variants: '-L' })) {
    const events = (await liveEvents(bench, name)).map((event) => ({
      ...event,
      productId: event.productId + suffix,
    }));
    note(`ingest for ${name}, events/s`, await timeIngest(shop, plan, events, `ingest for ${name}`));
  }
}

export const features: Part = async (bench) => {
  const plain = [pagePath({})];
  await saturate(bench.shop, 'warm-up', plain, bench.plan.scaled(READ_SECONDS));
  const before = await noteRate(bench, 'plain query', plain);
  await timeQuery(bench, 'TRENDING', [pagePath({ ranking: 'TRENDING' })]);
  // Every list has movement. Asking for a rank first warms the scores, which leaves the earlier board to be made.
  await readWhenReady(bench.shop.api, `/api/v1/products/${productId(0)}?gender=F`);
  await timeQuery(bench, 'movement', [pagePath({ gender: 'F' })]);
  const thin = { period: 'HOURLY', gender: 'F', age: 'TEENS', category: categoryOf(2) };
  await timeQuery(bench, 'fill', [pagePath({ ...thin, fill: 'true' })]);
  await cursorPaging(bench);
  await timeQuery(bench, '100 ranks in bulk', [
    `/api/v1/ranks?productId=${spread(bench).join('&productId=')}`,
  ]);
  await timeQuery(
    bench,
    'best places',
    range(100).map((product) => `/api/v1/products/${productId(product)}/places`),
  );
  await decay(bench);
  await pins(bench);
  await noteRate(
    bench,
    'explain, one at a time',
    spread(bench).map((id) => `/api/v1/admin/products/${id}/explain`),
  );
  await variants(bench);
  await bench.shop.settle();
  const after = await noteRate(bench, 'plain query with the features in use', plain);
  bench.note('plain query with the features in use, % of before', (100 * after) / before);
};
