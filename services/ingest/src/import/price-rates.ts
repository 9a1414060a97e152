import type { Ledger } from '@bestboard/ledger';
import { InputError } from '@bestboard/ranking';

/** What one unit of a currency is worth in the shop's. Throws if that is not known. */
export type RateOf = (currency: string) => number;

/** For a catalogue's prices. While the shop has no currency, the first with no rate stands in, so that none is mixed with it. */
export async function priceRates({ db, config }: Ledger): Promise<RateOf> {
  let own =
    config.currency ??
    (await db.selectFrom('ledger_head').select('currency').executeTakeFirstOrThrow()).currency;
  return (currency) => {
    const rate = currency === own ? 1 : config.exchangeRates[currency];
    if (rate !== undefined) return rate;
    own ??= currency;
    if (currency === own) return 1;
    throw new InputError(
      `the price is in ${currency}, and the shop's currency is ${own}; add "exchangeRates": {"${currency}": what 1 ${currency} is in ${own}} to the config file`,
    );
  };
}
