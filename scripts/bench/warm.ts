import pLimit from 'p-limit';
import type { ShopApi } from '../load/shop-api.ts';
import { until } from '../load/timing.ts';
import { type Facets, pagePath } from '../load/workload.ts';
import type { BenchShop } from './bench-shop.ts';
import { ALGORITHMS } from './plain-sum.ts';

const READS_AT_ONCE = 64;

/** A board that takes long to make is refused for the moment, and goes on being made. */
export function readWhenReady(api: ShopApi, path: string, userId = ''): Promise<void> {
  const notYet = (error: Error) => (error.message.includes('gave 503') ? false : Promise.reject(error));
  return until(`${path} is served`, () =>
    api.call(path, { headers: { 'x-user-id': userId } }).then(Boolean, notYet),
  );
}

async function shopperGetting(api: ShopApi, algorithm: string): Promise<string> {
  let tries = 0;
  await until(
    `a shopper gets ${algorithm}`,
    async () => (await api.page({}, `warm-${++tries}`)).variant === algorithm,
    0,
  );
  return `warm-${tries}`;
}

/** Reads every board under both algorithms of a live experiment. The result checks that none has gone cold. */
export async function warmAll(shop: BenchShop, facets: Facets[]): Promise<() => Promise<void>> {
  await shop.setExperiment(true);
  await shop.step(`warm ${facets.length * ALGORITHMS.length} boards`, async () => {
    await readWhenReady(shop.api, pagePath({}));
    for (const algorithm of ALGORITHMS) {
      const userId = await shopperGetting(shop.api, algorithm);
      await pLimit(READS_AT_ONCE).map(facets, (query) => readWhenReady(shop.api, pagePath(query), userId));
    }
  });
  const warmed = [...(await shop.warmBoards()).keys()];
  await shop.settle();
  return async () => {
    if (warmed.length < facets.length * ALGORITHMS.length)
      throw new Error(`only ${warmed.length} boards stayed warm`);
    const warm = await shop.warmBoards();
    const cold = warmed.filter((key) => !warm.has(key));
    if (cold.length > 0) throw new Error(`${cold.length} boards went cold, such as ${cold[0]}`);
  };
}
