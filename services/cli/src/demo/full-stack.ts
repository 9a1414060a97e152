import { acquirePostgres, startKafka, startUnleash, type UnleashServer } from '@bestboard/local-stack';
import type { Shop } from '../shop/shop.ts';

export interface FullStack {
  brokers: string[];
  unleash: UnleashServer;
}

/** A private Kafka and a private Unleash, which stop when the shop closes. */
export async function startFullStack(shop: Shop): Promise<FullStack> {
  const { log } = shop.context;
  // Never DATABASE_URL's server: Unleash makes a database of its own.
  const postgres = await acquirePostgres({ dataDir: shop.settings.BESTBOARD_DATA_DIR, log });
  shop.onClose(() => postgres.release());
  const stack = { dataDir: shop.folder, log };
  const starting = [startKafka(stack), startUnleash({ ...stack, databaseUrl: postgres.url })] as const;
  // If one fails, the other must still be stopped once it is up.
  shop.onClose(() => Promise.allSettled(starting.map(async (server) => (await server).stop())));
  const [{ brokers }, unleash] = await Promise.all(starting);
  return { brokers, unleash };
}
