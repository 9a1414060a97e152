import { foldName } from '@bestboard/ranking';
import { LRUCache } from 'lru-cache';
import { currencyOf } from '../values/currencies.ts';

/** A unit that does not scale the values: `Price (€)`, `Time [UTC]`, but not `Price (cents)`. */
const UNIT_SUFFIX = /(?:[([](\p{Sc}|usd|eur|gbp|krw|jpy|cny|chf|cad|aud|원|円|utc|gmt)[)\]]|utc)$/u;
const UTC_IN_NAME = /(?:^|[^a-z])(?:utc|gmt)\W*$/i;

const foldWithUnit = (name: string) =>
  foldName(name.normalize('NFKC'))
    .replace(/^g:|[.:*?]/g, '')
    .replace(/#$/, 'no');

const fold = (name: string) => foldWithUnit(name).replace(UNIT_SUFFIX, '');
/** Finding a header folds the cells of many rows, under each separator. */
const folded = new LRUCache<string, string>({ max: 5000, memoMethod: fold });
const MAX_REMEMBERED_CHARACTERS = 200;

/** Looser than the HTTP API: `Product.ID`, `Price (€)` and `Order #` are typed by people. */
export function foldColumn(name: string): string {
  return name.length > MAX_REMEMBERED_CHARACTERS ? fold(name) : folded.memo(name);
}

export const namesCents = (name: string) => /(?<!per)(?:cents|pence)\W*$/i.test(name);
export const namesUtc = (name: string) => UTC_IN_NAME.test(name);

/** The code of the currency in `Price (EUR)`. */
export function currencyInName(name: string): string | undefined {
  return currencyOf(UNIT_SUFFIX.exec(foldWithUnit(name))?.[1] ?? '')?.code;
}

/** A flag as it would be typed in a shell. */
export function flagText(flag: string, value: string): string {
  return `${flag} ${/^[\p{L}\d_.,=-]+$/u.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`}`;
}
