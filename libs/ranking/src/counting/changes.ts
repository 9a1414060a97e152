import type { Signal } from '../signals.ts';
import { floorTo, SLOT_MS } from '../time/calendar.ts';

/** Products and their amounts in turn, as in `["p1", 3, "p2", -1]`: compact, and quick to parse as JSON. */
export type Amounts = (string | number)[];

/** The amounts of one signal, in one time bucket and one cell. The log and the totals both consist of these. */
export interface Slice {
  signal: Signal;
  startMs: number;
  cell: number;
  amounts: Amounts;
}

export function forEachAmount(amounts: Amounts, visit: (productId: string, amount: number) => void): void {
  for (let at = 0; at < amounts.length; at += 2) visit(amounts[at] as string, amounts[at + 1] as number);
}

export function addAmount(sums: Map<string, number>, productId: string, amount: number): void {
  sums.set(productId, (sums.get(productId) ?? 0) + amount);
}

/** Zeros are left out, so that whatever was taken back leaves no trace. */
export function toAmounts(sums: Map<string, number>): Amounts {
  const amounts: Amounts = [];
  for (const [productId, amount] of sums) if (amount !== 0) amounts.push(productId, amount);
  return amounts;
}

/** Where a signal counts. */
export interface Placement {
  productId: string;
  occurredAtMs: number;
  cell: number;
}

const CELL_ROOM = 32;

/** Sums what a batch of events does to the signals. */
export class Changes {
  readonly #sums = new Map<Signal, Map<number, Map<string, number>>>();

  add(signal: Signal, { productId, occurredAtMs, cell }: Placement, amount: number): void {
    let bySlotAndCell = this.#sums.get(signal);
    if (!bySlotAndCell) {
      bySlotAndCell = new Map();
      this.#sums.set(signal, bySlotAndCell);
    }
    const slotAndCell = Math.floor(occurredAtMs / SLOT_MS) * CELL_ROOM + cell;
    let sums = bySlotAndCell.get(slotAndCell);
    if (!sums) {
      sums = new Map();
      bySlotAndCell.set(slotAndCell, sums);
    }
    addAmount(sums, productId, amount);
  }

  slices(): Slice[] {
    return [...this.#sums].flatMap(([signal, bySlotAndCell]) =>
      [...bySlotAndCell].flatMap(([slotAndCell, sums]) => {
        const slotBase = floorTo(slotAndCell, CELL_ROOM);
        const amounts = toAmounts(sums);
        const startMs = (slotBase / CELL_ROOM) * SLOT_MS;
        return amounts.length > 0 ? [{ signal, startMs, cell: slotAndCell - slotBase, amounts }] : [];
      }),
    );
  }
}
