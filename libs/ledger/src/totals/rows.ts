import { pack, unpack } from '../database/packed.ts';
import { pushWithoutSigns, withSigns } from '../log/slices.ts';

/** Totals are split by product, so that one product's history is an eighth of the reading. Stored: never change. */
export const BLOCKS = [0, 1, 2, 3, 4, 5, 6, 7];

export const blockOf = (productNumber: number) => productNumber % BLOCKS.length;

/** For products' numbers and their amounts in turn. */
export const packAmounts = (amounts: readonly number[]) => pack(pushWithoutSigns([], amounts));

export const unpackAmounts = (bytes: Buffer) => withSigns(unpack(bytes));
