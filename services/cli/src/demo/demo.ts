import { join } from 'node:path';
import { PRODUCTS } from '@bestboard/demo-shop';
import { putProducts, searchProducts } from '@bestboard/ledger';
import { type Platform, startPlatform } from '../server/platform.ts';
import { ROLES } from '../server/roles.ts';
import { readKafkaSettings } from '../shop/kafka-settings.ts';
import type { Shop } from '../shop/shop.ts';
import { startExperiment, startVisitors } from './experiment.ts';
import { forgetOldTraffic } from './forget.ts';
import type { FullStack } from './full-stack.ts';
import { demoEnvironment, kafkaSender, prepareBroker } from './kafka.ts';
import { pictureRoutes } from './pictures.ts';
import { httpSender } from './senders.ts';
import { prepareTraffic } from './traffic.ts';

/** Only the first time, so that what someone hid or marked sold out stays so. */
async function stockShelves({ ledger }: Shop): Promise<void> {
  if ((await searchProducts(ledger, '', 1)).length > 0) return;
  await putProducts(
    ledger,
    PRODUCTS.map(({ listing }) => listing),
  );
}

/** Runs the sample shop on a shop that was opened with `demo`. Closing the shop stops it. */
export async function startDemo(shop: Shop, stop: AbortSignal, full?: FullStack): Promise<Platform> {
  const environment = demoEnvironment(shop, full?.brokers);
  const kafka = readKafkaSettings(environment);
  const unleash = full?.unleash;
  Object.assign(shop.settings, { UNLEASH_URL: unleash?.url, UNLEASH_API_TOKEN: unleash?.apiToken });
  await stockShelves(shop);
  await startExperiment(shop, {
    rankings: shop.ledger.config.rankings,
    flagsFile: join(shop.folder, 'flags.json'),
    unleash: unleash && { url: unleash.url, adminToken: unleash.adminToken },
  });
  // A shop's own brokers may be down, which must not hold up the boards.
  if (full && kafka) await prepareBroker(kafka);
  const startTraffic = await prepareTraffic(shop, stop);
  const platform = await startPlatform({ ...shop, environment }, ROLES, pictureRoutes());
  const send = kafka ? kafkaSender(shop, kafka) : httpSender(platform);
  startTraffic(send);
  forgetOldTraffic(shop);
  await startVisitors(shop, platform.url, send);
  return platform;
}
