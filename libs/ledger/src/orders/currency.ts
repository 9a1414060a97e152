import { InputError, NO_IMPORT } from '@bestboard/ranking';
import type { Write } from '../log/write.ts';

/** What one unit of an order's currency is worth in the shop's. Throws if that is not known. */
export function rateOf({ ledger: { config }, head }: Write, currency: string | undefined): number {
  const own = config.currency ?? head.currency;
  if (currency === undefined || currency === own) return 1;
  const rate = config.exchangeRates[currency];
  if (rate !== undefined || own === null) return rate ?? 1;
  const origin = config.currency ? '' : ', the first that an order named (set "currency" if that is wrong)';
  throw new InputError(
    `the order is in ${currency}, and the shop's currency is ${own}${origin}; add "exchangeRates": {"${currency}": what 1 ${currency} is in ${own}} to the config file`,
  );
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
