import { BoardReader } from '@bestboard/bff';
import { AGE_FACETS, GENDER_FACETS, MINUTE_MS, PERIODS } from '@bestboard/ranking';
import { Command } from 'commander';
import { reachRedis, runRanker } from '../shop/boards.ts';
import type { Shop } from '../shop/shop.ts';
import { demoOption } from '../shop/with-shop.ts';

/** How long a command waits for a board to be made. */
export const PATIENCE_MS = 2 * MINUTE_MS;

export interface OutputFlags {
  json?: boolean;
  demo?: boolean;
}

/** A command about one board. Apart from `OutputFlags`, its flags have the names of the admin API's parameters. */
export const boardCommand = (name: string) =>
  new Command(name)
    .option('--ranking <name>', 'POPULARITY (default), SALES, LIKE, TRENDING or one from your config file')
    .option('--period <period>', `${PERIODS.join(', ')} (default DAILY)`)
    .option(
      '--date <date>',
      'a calendar period instead of the rolling one: 2026-04-10, 2026-04-10T15, today, yesterday',
    )
    .option('--gender <gender>', GENDER_FACETS.join(', '))
    .option('--age <band>', AGE_FACETS.join(', '))
    .option('--category <paths...>', 'such as women/bags; several give their union')
    .option('--include-sold-out', 'list sold-out products too')
    .option('--algorithm <name>', 'by default, the one that the flag picks')
    .option('--payload <json>', 'try weights out: \'{"weights": {"views": 1}, "halfLifeHours": 6}\'')
    .option('--json', "print the admin API's reply")
    .addOption(demoOption());

/** What boards are read from, with a ranker to make them in case no server is running. */
export async function openSources(shop: Shop) {
  const { ledger } = shop;
  const sources = {
    ledger,
    reader: new BoardReader(await reachRedis(shop), ledger),
    catalogue: await shop.catalogue(),
  };
  await runRanker(shop, { onDemandOnly: true });
  return sources;
}
