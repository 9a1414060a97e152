import { once } from 'node:events';
import { Command } from 'commander';
import { collectDefaultMetrics } from 'prom-client';
import { startDemo } from '../demo/demo.ts';
import { type FullStack, startFullStack } from '../demo/full-stack.ts';
import type { Platform } from '../server/platform.ts';
import type { Shop } from '../shop/shop.ts';
import { withShop } from '../shop/with-shop.ts';

function welcome({ url, keys }: Platform, full: FullStack | undefined): string {
  const servers = full
    ? [
        `  Unleash    ${new URL(full.unleash.url).origin} (user ${full.unleash.adminUser}, password ${full.unleash.adminPassword})`,
        `  Kafka      ${full.brokers.join()}`,
      ]
    : [];
  return [
    `bestboard is running at ${url} with a sample shop.`,
    '',
    `  BEST page  ${url}/`,
    `  Console    ${url}/#key=${encodeURIComponent(keys.admin)}`,
    ...servers,
    `  Try        curl '${url}/api/v1/rankings?period=HOURLY&gender=F&size=3'`,
    '',
    'Simulated shoppers are testing three meanings of "popular"; the console names the winner in a few minutes.',
    'One seller is cheating. To find out who, run: npx bestboard suspects --demo',
    'Ctrl-C stops everything.',
  ].join('\n');
}

async function start(shop: Shop, stop: AbortSignal, isFull: boolean): Promise<void> {
  if (isFull) console.error('Starting Kafka and Unleash. The first time, they are downloaded.');
  const full = isFull ? await startFullStack(shop) : undefined;
  stop.throwIfAborted();
  const platform = await startDemo(shop, stop, full);
  if (!stop.aborted) console.log(welcome(platform, full));
}

export const demoCommand = new Command('demo')
  .description('run the platform with a sample shop, its history and live traffic')
  .option('--full', 'also start a private Kafka broker and a private Unleash server')
  .action(({ full = false }: { full?: boolean }) =>
    withShop({ demo: true }, async (shop, stop) => {
      collectDefaultMetrics({ register: shop.context.metrics });
      const starting = start(shop, stop, full);
      // After an early Ctrl-C, whatever is still on its way up must be stopped as well.
      shop.onClose(() => starting.catch(() => {}));
      // Ctrl-C also reaches the programs that set up the servers, and their failure is then no news.
      await starting.finally(() => stop.throwIfAborted());
      if (!stop.aborted) await once(stop, 'abort');
    }),
  );
