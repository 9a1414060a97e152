import { join } from 'node:path';
import { readFile, writeFile } from 'atomically';
import type { Shop } from '../shop/shop.ts';

// The file only saves work: without it the month is sent again, and counted as duplicates.
// It is named after the shop, since one folder may be used with several databases.
const progressFile = ({ folder, ledger }: Shop) => join(folder, `sent-until-${ledger.shopId}`);

/** The time up to which earlier runs have sent all traffic; 0 if there was none. */
export const readSentUntilMs = (shop: Shop): Promise<number> =>
  readFile(progressFile(shop), 'utf8').then(
    (text) => Number(text) || 0,
    () => 0,
  );

export const saveSentUntilMs = (shop: Shop, untilMs: number): Promise<void> =>
  writeFile(progressFile(shop), String(untilMs));
