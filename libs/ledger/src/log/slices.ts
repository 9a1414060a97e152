import { type NumberedAmounts, type Signal, SLOT_MS, type Slice } from '@bestboard/ranking';
import { pack, toSigned, toUnsigned, unpack } from '../database/packed.ts';

/** A slice whose amounts have products' numbers in place of their ids. */
export interface NumberedSlice extends Omit<Slice, 'amounts'> {
  amounts: NumberedAmounts;
}

export function numbered(slice: Slice, numberOf: (productId: string) => number): NumberedSlice {
  const { signal, startMs, cell, amounts } = slice;
  return {
    signal,
    startMs,
    cell,
    amounts: amounts.map((value) => (typeof value === 'string' ? numberOf(value) : value)),
  };
}

/** Each slice is its signal's place in `signals`, its slot, its cell, how many values follow, and those. */
export function packSlices(slices: readonly NumberedSlice[], signals: readonly Signal[]): Buffer {
  const values: number[] = [];
  for (const { signal, startMs, cell, amounts } of slices) {
    values.push(signals.indexOf(signal), toUnsigned(startMs / SLOT_MS), cell, amounts.length);
    pushWithoutSigns(values, amounts);
  }
  return pack(values);
}

export function unpackSlices(bytes: Buffer, signals: readonly Signal[]): NumberedSlice[] {
  const values = unpack(bytes);
  const slices: NumberedSlice[] = [];
  for (let at = 0; at < values.length; ) {
    const signal = signals[values[at++] as number] as Signal;
    const startMs = toSigned(values[at++] as number) * SLOT_MS;
    const cell = values[at++] as number;
    const length = values[at++] as number;
    slices.push({ signal, startMs, cell, amounts: withSigns(values.subarray(at, at + length)) });
    at += length;
  }
  return slices;
}

/** Adds amounts to `values` in a form that can be packed. */
export function pushWithoutSigns(values: number[], amounts: NumberedAmounts): number[] {
  for (let at = 0; at < amounts.length; at += 2)
    values.push(amounts[at] as number, toUnsigned(amounts[at + 1] as number));
  return values;
}

/** Gives unpacked amounts their signs back, in place. */
export function withSigns(amounts: Float64Array): Float64Array {
  for (let at = 1; at < amounts.length; at += 2) amounts[at] = toSigned(amounts[at] as number);
  return amounts;
}
