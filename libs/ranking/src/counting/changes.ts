import type { Signal } from '../signals.ts';
import { SLOT_MS } from '../time/calendar.ts';
import { type Exact, inParts, plus } from './exact.ts';

/**
 * Products and their amounts in turn, as in `["p1", 3, "p2", -1]`.
 * An amount too large for a double stands in several parts, so a product may come more than once.
 */
export type Amounts = (string | number)[];

/** The amounts of one signal, in one time bucket and one cell. The log and the totals both consist of these. */
export interface Slice {
  signal: Signal;
  startMs: number;
  cell: number;
  amounts: Amounts;
}

export type Sums<Product = string> = Map<Product, Exact>;

export function forEachAmount(amounts: Amounts, visit: (productId: string, amount: number) => void): void {
  for (let at = 0; at < amounts.length; at += 2) visit(amounts[at] as string, amounts[at + 1] as number);
}

export function addAmount<Product>(sums: Sums<Product>, product: Product, amount: Exact): void {
  sums.set(product, plus(sums.get(product) ?? 0, amount));
}

function toAmounts(sums: Sums): Amounts {
  const amounts: Amounts = [];
  const put = (productId: string, part: number) => amounts.push(productId, part);
  for (const [productId, sum] of sums) inParts(productId, sum, put);
  return amounts;
}

/** Where a signal counts. */
export interface Placement {
  productId: string;
  occurredAtMs: number;
  cell: number;
}

/** Takes signals as they are counted, in their stored units. */
export interface Counter {
  add(signal: Signal, placement: Placement, amount: Exact): void;
}

/** Sums what a batch of events does to the signals. */
export class Changes implements Counter {
  /** By signal, slot and cell. */
  readonly #sums = new Map<Signal, Map<number, Sums[]>>();

  add(signal: Signal, { productId, occurredAtMs, cell }: Placement, amount: Exact): void {
    let bySlot = this.#sums.get(signal);
    if (!bySlot) {
      bySlot = new Map();
      this.#sums.set(signal, bySlot);
    }
    const slot = Math.floor(occurredAtMs / SLOT_MS);
    let byCell = bySlot.get(slot);
    if (!byCell) {
      byCell = [];
      bySlot.set(slot, byCell);
    }
    byCell[cell] ??= new Map();
    addAmount(byCell[cell], productId, amount);
  }

  slices(): Slice[] {
    const slices: Slice[] = [];
    for (const [signal, bySlot] of this.#sums) {
      for (const [slot, byCell] of bySlot) {
        byCell.forEach((sums, cell) => {
          const amounts = toAmounts(sums);
          if (amounts.length > 0) slices.push({ signal, startMs: slot * SLOT_MS, cell, amounts });
        });
      }
    }
    return slices;
  }
}
