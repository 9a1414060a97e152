import { type Config, InputError, NO_IMPORT } from '@bestboard/ranking';
import type { Ledger } from '../ledger.ts';
import type { Write } from '../log/write.ts';

/** What one unit of a currency is worth in the shop's. Throws if that is not known. */
export type RateOf = (currency: string) => number;

function rateIn(
  config: Config,
  firstSeen: string | null,
  currency: string | undefined,
  subject: string,
): number {
  const own = config.currency ?? firstSeen;
  if (currency === undefined || currency === own) return 1;
  const rate = config.exchangeRates[currency];
  if (rate !== undefined || own === null) return rate ?? 1;
  const origin = config.currency ? '' : ', the first that was named (set "currency" if that is wrong)';
  throw new InputError(
    `the ${subject} is in ${currency}, and the shop's currency is ${own}${origin}; add "exchangeRates": {"${currency}": what 1 ${currency} is in ${own}} to the config file`,
  );
}

/** For an order's currency. */
export const rateOf = ({ ledger, head }: Write, currency: string | undefined) =>
  rateIn(ledger.config, head.currency, currency, 'order');

/** For a catalogue's prices. While the shop has no currency, the first with no rate stands in, so that none is mixed with it. */
export async function priceRates({ db, config }: Ledger): Promise<RateOf> {
  let firstSeen = (await db.selectFrom('ledger_head').select('currency').executeTakeFirstOrThrow()).currency;
  return (currency) => {
    if (config.exchangeRates[currency] === undefined) firstSeen ??= currency;
    return rateIn(config, firstSeen, currency, 'price');
  };
}

/** Call for an order that was taken. A currency that has a rate is evidently not the shop's own. */
export function noteCurrency(write: Write, currency: string | undefined, importId: number): void {
  const { head, ledger } = write;
  if (currency === undefined || ledger.config.currency || (ledger.config.exchangeRates[currency] ?? 1) !== 1)
    return;
  if (head.currency === null) {
    head.currency = currency;
    head.currency_import_id = importId === NO_IMPORT ? null : importId;
    write.changesCatalogue = true;
  } else if (currency === head.currency && importId !== head.currency_import_id)
    head.currency_import_id = null;
}

/** The shop's currency is open again if only this import had named it. */
export function forgetCurrencyOf(write: Write, importId: number): void {
  if (write.head.currency_import_id !== importId) return;
  Object.assign(write.head, { currency: null, currency_import_id: null });
  write.changesCatalogue = true;
}
