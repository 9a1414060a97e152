import type { Route } from '../../events/shop-event.ts';
import type { Placement } from '../changes.ts';
import type { Fact, Named } from '../fact.ts';

/** Quantities are whole numbers of this part of a unit, so that 0.1 + 0.2 is 0.3. */
export const QUANTITY_STEPS = 1000;

/** What one event said about one entry of an order. They are stored as JSON under these names: only add. */
interface StatementBase extends Fact {
  /** Orders all statements. Those of one event share it. */
  arrival: number;
  receivedAtMs?: number | undefined;
  /** Unknown for what was stored before routes were told apart. */
  route?: Route | undefined;
  /** A hash of the event's id, if it had one of its own. */
  event?: string | undefined;
  lineId?: string | undefined;
}

export interface OrderStatement extends StatementBase {
  type: 'order';
  quantity: number;
  /** In the shop's currency. */
  amount: number;
  /** The amount as it was sent, such as `900 JPY`, if it was converted: a new rate is no new price. */
  paid?: string | undefined;
  /** The event had no price, so it says nothing about a line's own. */
  isUnpriced?: boolean | undefined;
  /** Nor had the catalogue one, so it counts only as a repeat or an edit of an entry that has. */
  needsStoredPrice?: boolean | undefined;
  isFlat?: boolean | undefined;
  updatedAtMs?: number | undefined;
}

/** An empty `sku` cancels the whole order, and no `quantity` the whole line. */
export interface CancelStatement extends StatementBase {
  type: 'cancel';
  quantity?: number | undefined;
  /** The day of the return is not known, only that it was no later than this. */
  latestMs?: number | undefined;
  /** It names no order. This is how much it found to take, by `partOf` statements on its shopper's orders. */
  took?: number | undefined;
  /** It was derived from a cancel that named no order, and that was for this quantity. */
  partOf?: number | undefined;
}

export type Statement = OrderStatement | CancelStatement;

export const isLoose = (statement: Statement) => statement.type === 'cancel' && statement.took !== undefined;

export const isDerived = (statement: Statement) =>
  statement.type === 'cancel' && statement.partOf !== undefined;

/** Within one product: two sizes are different lines, but the product's own id stands for any of them. */
export function namesLine(a: Named, b: Named): boolean {
  return a.sku === b.sku || a.sku === a.productId || b.sku === b.productId;
}

/** Whether two statements about one product may be about the same goods. */
export function overlaps(a: Statement, b: Statement): boolean {
  return namesLine(a, b) && (a.lineId === undefined || b.lineId === undefined || a.lineId === b.lineId);
}

/** The higher, the more closely a statement names its goods. */
export function detailOf({ sku, productId, lineId }: Statement): number {
  return Number(sku !== productId) + 2 * Number(lineId !== undefined);
}

/** By time, and then by cell, so that arrival order never matters. */
export function earliestOf<Placed extends Placement>(placed: readonly Placed[]): Placed {
  return placed.reduce((a, b) => ((b.occurredAtMs - a.occurredAtMs || b.cell - a.cell) < 0 ? b : a));
}

/** Rounds to thousandths as a person would on paper: 1.0005 is stored a hair below itself. */
export function toThousandths(value: number): number {
  const scaled = value * 1000;
  const nearest = Math.round(scaled);
  // Going through decimal digits is slow, and matters only near a half.
  return Math.abs(scaled - nearest) < 0.4 ? nearest : Math.round(Number(scaled.toPrecision(15)));
}
