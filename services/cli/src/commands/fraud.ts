import { MAX_SUSPECTS_LISTED, shoppersQuerySchema, successJson, suspectsQuerySchema } from '@bestboard/api';
import { createFraudReports } from '@bestboard/bff';
import { InputError, quote, readId, validate } from '@bestboard/ranking';
import { Option } from 'commander';
import type { Shop } from '../shop/shop.ts';
import { withShop } from '../shop/with-shop.ts';
import { formatBoardTitle, hintAtDate } from '../terminal/board.ts';
import { formatScoreShares, formatSuspects } from '../terminal/fraud.ts';
import { boardCommand, type OutputFlags, openSources, PATIENCE_MS } from './board-flags.ts';

const openReports = async (shop: Shop) =>
  createFraudReports(await openSources(shop), await shop.flags(), PATIENCE_MS);

function printRing(given: string, flags: object, demo: boolean | undefined) {
  const productId = readId('--ids', given);
  const query = validate(suspectsQuerySchema, { ...flags, size: MAX_SUSPECTS_LISTED });
  return withShop({ demo, orDemo: true }, async (shop, stop) => {
    const { list } = await (await openReports(shop)).suspects(query, {}, stop);
    const suspect = list.find((each) => each.productId === productId);
    if (!suspect)
      throw new InputError(`${quote(productId)} is no suspect on this board; give the flags that listed it`);
    if (suspect.sampled) console.error('These are only part of the ring. Exclude them, and ask again.');
    console.log(suspect.shoppers.join('\n'));
  });
}

export const suspectsCommand = boardCommand('suspects')
  .description("list the products of a board whose shoppers look like a seller's own accounts")
  .option('--size <count>', 'suspects to print (default 20)')
  .addOption(
    new Option(
      '--ids <product>',
      'print only its suspected shoppers, one a line, for "exclude --shoppers-file"',
    ).conflicts('json'),
  )
  .action(({ json, demo, ids, ...flags }: OutputFlags & { ids?: string }) => {
    if (ids !== undefined) return printRing(ids, flags, demo);
    const query = validate(suspectsQuerySchema, flags);
    return withShop({ demo, orDemo: true }, async (shop, stop) => {
      const suspects = await (await openReports(shop)).suspects(query, {}, stop);
      if (json) return console.log(successJson(JSON.stringify(suspects)));
      const text =
        suspects.judged > 0
          ? formatSuspects(suspects, shop.isDemo)
          : `No product is on this board.${hintAtDate(query)}`;
      console.log(`${formatBoardTitle(query, suspects.variant, shop.ledger.config)}\n\n${text}`);
    });
  });

export const shoppersCommand = boardCommand('shoppers')
  .description("tell who made a product's score, the largest share first")
  .argument('<product>', 'its id')
  .option('--size <count>', 'shoppers to print', '20')
  .action((productId: string, { json, demo, ...flags }: OutputFlags) => {
    const query = validate(shoppersQuerySchema, flags);
    return withShop({ demo, orDemo: true }, async (shop, stop) => {
      const shares = await (await openReports(shop)).shoppers(productId, query, {}, stop);
      if (json) return console.log(successJson(JSON.stringify(shares)));
      const text =
        formatScoreShares(shares) ??
        `${quote(shares.productId)} has no score on this board.${hintAtDate(query)}`;
      console.log(`${formatBoardTitle(query, shares.variant, shop.ledger.config)}\n\n${text}`);
    });
  });
