import { audit, COMMAND_LINE } from '@bestboard/ledger';
import { rebuild, verify } from '@bestboard/ranker';
import { Command } from 'commander';
import { reachRedis, runRanker } from '../shop/boards.ts';
import { demoOption, withShop } from '../shop/with-shop.ts';
import { countOf } from '../terminal/format.ts';
import { printable } from '../terminal/table.ts';

const DIFFERENCES_SHOWN = 20;

export const verifyCommand = new Command('verify')
  .description('compare Redis with PostgreSQL; exit 1 on a difference')
  .addOption(demoOption())
  .action(({ demo }: { demo?: boolean }) =>
    withShop({ demo, orDemo: true }, async (shop, signal) => {
      const parts = {
        ledger: shop.ledger,
        redis: await reachRedis(shop),
        catalogue: await shop.catalogue(),
        signal,
      };
      const { checked, differences, entriesBehind } = await verify(parts);
      for (const difference of differences.slice(0, DIFFERENCES_SHOWN)) console.log(printable(difference));
      if (differences.length > 0) {
        console.log(
          `Redis differs from PostgreSQL in ${countOf(differences.length, 'place')}. "bestboard rebuild" repairs it.`,
        );
        process.exitCode = 1;
        return;
      }
      const behind = entriesBehind > 0 ? ` The ranker had ${entriesBehind} log entries still to apply.` : '';
      console.log(`Redis agrees with PostgreSQL: ${checked} sorted sets compared.${behind}`);
    }),
  );

export const rebuildCommand = new Command('rebuild')
  .description('make Redis again from PostgreSQL, while reads and events go on')
  .addOption(demoOption())
  .action(({ demo }: { demo?: boolean }) =>
    withShop({ demo, orDemo: true }, async (shop, signal) => {
      const startedMs = performance.now();
      const redis = await reachRedis(shop);
      await runRanker(shop);
      const { ledger } = shop;
      await audit({ ledger, trx: ledger.db }, COMMAND_LINE, { action: 'boards.rebuild', details: {} });
      await rebuild(ledger, redis, signal);
      console.log(
        `Redis was made again from PostgreSQL in ${((performance.now() - startedMs) / 1000).toFixed(1)} s.`,
      );
    }),
  );
