import pLimit from 'p-limit';
import type { ShopApi } from '../load/shop-api.ts';
import { until } from '../load/timing.ts';
import { type Facets, pagePath } from '../load/workload.ts';
import type { BenchShop } from './bench-shop.ts';
import { ALGORITHMS } from './plain-sum.ts';

export const READS_AT_ONCE = 64;

/** A board that takes long to make is refused for the moment, and goes on being made. Gives the reply's text. */
export async function readWhenReady(api: ShopApi, path: string, userId = ''): Promise<string> {
  const notYet = (error: Error) => (error.message.includes('gave 503') ? '' : Promise.reject(error));
  let text = '';
  await until(`${path} is served`, async () => {
    text = await api.text(path, { headers: { 'x-user-id': userId } }).catch(notYet);
    return text !== '';
  });
  return text;
}

/** A shopper for each algorithm of the live experiment. */
export async function findReaders(api: ShopApi): Promise<string[]> {
  const readers = new Map<string, string>();
  let tries = 0;
  const everyAlgorithmIsRead = async () => {
    const userId = `warm-${++tries}`;
    readers.set(JSON.parse(await readWhenReady(api, pagePath({}), userId)).data.variant, userId);
    return ALGORITHMS.every((algorithm) => readers.has(algorithm));
  };
  await until('a shopper gets each algorithm', everyAlgorithmIsRead, 0);
  return ALGORITHMS.map((algorithm) => readers.get(algorithm) as string);
}

/** Reads every board under both algorithms of a live experiment, and gives the seconds that it took. */
export async function makeAll(shop: BenchShop, facets: Facets[]): Promise<number> {
  await shop.setExperiment(true);
  const seconds = await shop.step(`make ${facets.length * ALGORITHMS.length} boards`, async () => {
    for (const userId of await findReaders(shop.api))
      await pLimit(READS_AT_ONCE).map(facets, (query) => readWhenReady(shop.api, pagePath(query), userId));
  });
  await shop.settle();
  return seconds;
}

export async function checkWarm(shop: BenchShop, facets: Facets[]): Promise<void> {
  const count = await shop.warmCount();
  if (count < facets.length * ALGORITHMS.length) throw new Error(`only ${count} boards stayed warm`);
}

/** Makes every board. The result checks that they have not gone cold. */
export async function warmAll(shop: BenchShop, facets: Facets[]): Promise<() => Promise<void>> {
  await makeAll(shop, facets);
  return () => checkWarm(shop, facets);
}
