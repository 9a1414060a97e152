import { groupBy, sumOf } from '../../collections.ts';
import { compareIds } from '../../ids.ts';
import type { Calendar } from '../../time/calendar.ts';
import type { Placement } from '../changes.ts';
import type { Actor, Named } from '../fact.ts';
import { deriveEntries, type Entry, firstOf, type Verdict } from './entries.ts';
import { deriveReturns, type Return } from './returns.ts';
import { type CancelStatement, isLoose, namesLine, type Statement, toThousandths } from './statement.ts';

/** One id in one order: what is left of it, in thousandths, and when and by whom it was bought. */
export interface OrderLine extends Placement, Named, Actor {
  quantityLeft: number;
  revenueLeft: number;
}

export interface Settlement {
  lines: OrderLine[];
  returns: Return[];
  verdicts: Map<Statement, Verdict>;
}

/** A cancel may come again by another route, in another shape, or after its id has been forgotten. */
function withoutRepeats(
  cancels: readonly CancelStatement[],
  verdicts: Settlement['verdicts'],
): CancelStatement[] {
  const seen = new Set<string>();
  return cancels.filter((cancel) => {
    if (cancel.event === undefined) return true;
    const identity = `${cancel.event}\n${cancel.sku}\n${cancel.lineId}`;
    if (seen.has(identity)) verdicts.set(cancel, 'duplicate');
    return !seen.has(identity) && seen.add(identity);
  });
}

/** Goods that a return can take from. */
interface Stock {
  quantity: number;
  amount: number;
  left: number;
}

const amountLeft = ({ quantity, amount, left }: Stock) => (left === 0 ? 0 : (amount * left) / quantity);

function lineOf(
  { productId, occurredAtMs, cell, user, session }: Statement,
  sku: string,
  stock: Stock,
): OrderLine {
  const revenueLeft = toThousandths(amountLeft(stock));
  return { sku, productId, occurredAtMs, cell, user, session, quantityLeft: stock.left, revenueLeft };
}

/** Each takes from the goods under its very id or, if there are none, from those that the id stands for. */
function take(cancels: readonly CancelStatement[], stocks: readonly (Stock & Named)[]): void {
  if (cancels.length === 0) return;
  const bySku = new Map(stocks.map((stock) => [stock.sku, stock]));
  // One that can take from several sizes takes what the others leave.
  for (const cancel of cancels.toSorted((a, b) => Number(bySku.has(b.sku)) - Number(bySku.has(a.sku)))) {
    const exact = bySku.get(cancel.sku);
    let wanted = cancel.quantity ?? Number.POSITIVE_INFINITY;
    for (const stock of exact ? [exact] : stocks.filter((each) => namesLine(cancel, each))) {
      const taken = Math.min(wanted, stock.left);
      stock.left -= taken;
      wanted -= taken;
    }
  }
}

/** A cancel that names a `lineId` takes at that entry's own price. Any other takes at the line's average. */
function takeReturns(entries: readonly Entry[], cancels: readonly CancelStatement[]): OrderLine[] {
  const parts = entries
    .map(({ said: { sku, productId, lineId, quantity }, first, amount }) => ({
      sku,
      productId,
      lineId,
      first,
      amount,
      quantity,
      left: quantity,
    }))
    .sort((a, b) => compareIds(a.sku, b.sku));
  const byLineId = groupBy(parts, (part) => part.lineId);
  const hasEntry = (cancel: CancelStatement, lineId?: string) =>
    byLineId.get(lineId)?.some((part) => namesLine(cancel, part));
  const byEntry = groupBy(cancels, (cancel) => (hasEntry(cancel, cancel.lineId) ? cancel.lineId : undefined));
  for (const [lineId, own] of byEntry) if (lineId !== undefined) take(own, byLineId.get(lineId) ?? []);

  const lines = [...groupBy(parts, (part) => part.sku)].map(([sku, own]) => {
    const first = firstOf(own);
    const quantity = sumOf(own, (part) => part.left);
    return {
      sku,
      productId: first.productId,
      first,
      quantity,
      amount: sumOf(own, amountLeft),
      left: quantity,
    };
  });
  // With no quantity it would take the line's other entries too, while its own may yet arrive.
  const waits = (cancel: CancelStatement) =>
    cancel.lineId !== undefined && cancel.quantity === undefined && !hasEntry(cancel);
  take(byEntry.get(undefined)?.filter((cancel) => !waits(cancel)) ?? [], lines);
  return lines.map((line) => lineOf(line.first, line.sku, line));
}

/** The lines of one product in one order, from all that was said about it and counts, in its order of arrival. */
export function settle(
  statements: readonly Statement[],
  isOrderCancelled: boolean,
  calendar: Calendar,
): Settlement {
  const verdicts: Settlement['verdicts'] = new Map();
  const [only] = statements;
  // Nearly every line is stated once, and is what was said.
  if (statements.length === 1 && only?.type === 'order' && !only.needsStoredPrice && !isOrderCancelled) {
    const { quantity, amount } = only;
    const line = lineOf(only, only.sku, { quantity, amount, left: quantity });
    return { lines: [line], returns: [], verdicts: verdicts.set(only, 'news') };
  }
  const entries = deriveEntries(
    statements.filter((each) => each.type === 'order'),
    verdicts,
  );
  const cancels = withoutRepeats(
    statements.filter((each) => each.type === 'cancel'),
    verdicts,
  );
  const returns = deriveReturns(
    cancels.filter((each) => !isLoose(each)),
    calendar,
    verdicts,
  );
  const lines = takeReturns(
    entries,
    returns.map(([report]) => report),
  );
  if (isOrderCancelled) for (const line of lines) Object.assign(line, { quantityLeft: 0, revenueLeft: 0 });
  return { lines, returns, verdicts };
}
