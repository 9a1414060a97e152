import { pack, toSigned, toUnsigned, unpack } from '../database/packed.ts';

/** Totals are split by product, so that one product's history is an eighth of the reading. Stored: never change. */
export const BLOCKS = [0, 1, 2, 3, 4, 5, 6, 7];

export const blockOf = (productNumber: number) => productNumber % BLOCKS.length;

/** For products' numbers and their amounts in turn. */
export const packAmounts = (amounts: readonly number[]) =>
  pack(amounts.map((value, at) => (at % 2 === 0 ? value : toUnsigned(value))));

export function unpackAmounts(bytes: Buffer): Float64Array {
  const amounts = unpack(bytes);
  for (let at = 1; at < amounts.length; at += 2) amounts[at] = toSigned(amounts[at] as number);
  return amounts;
}
