import { groupBy, sumOf } from '../../collections.ts';
import { compareIds } from '../../ids.ts';
import type { Calendar } from '../../time/calendar.ts';
import type { Placement } from '../changes.ts';
import type { Actor, Named } from '../fact.ts';
import { deriveEntries, type Entry, type Verdict } from './entries.ts';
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

/** By time, and then by cell, so that arrival order never matters. */
export function earliestOf<Placed extends Placement>(placed: readonly Placed[]): Placed {
  return placed.reduce((a, b) => ((b.occurredAtMs - a.occurredAtMs || b.cell - a.cell) < 0 ? b : a));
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

function take(cancel: CancelStatement, stocks: readonly Stock[]): void {
  let wanted = cancel.quantity ?? Number.POSITIVE_INFINITY;
  for (const stock of stocks) {
    const taken = Math.min(wanted, stock.left);
    stock.left -= taken;
    wanted -= taken;
  }
}

/** A cancel that names a `lineId` takes at that entry's own price. Any other takes at the line's average. */
function takeReturns(entries: readonly Entry[], cancels: readonly CancelStatement[]): OrderLine[] {
  const parts = entries.map(({ said, first, amount }) => ({
    said,
    first,
    amount,
    quantity: said.quantity,
    left: said.quantity,
  }));
  const byLineId = groupBy(parts, (part) => part.said.lineId);
  const pooled = cancels.filter((cancel) => {
    if (cancel.lineId === undefined) return true;
    const named = byLineId.get(cancel.lineId)?.filter((part) => namesLine(cancel, part.said)) ?? [];
    take(cancel, named);
    // With no quantity it would take the order's other entries too, while its own may yet arrive.
    return named.length === 0 && (cancel.quantity !== undefined || byLineId.has(undefined));
  });

  const lines = [...groupBy(parts, (part) => part.said.sku)]
    .sort(([a], [b]) => compareIds(a, b))
    .map(([sku, own]) => {
      const first = earliestOf(own.map((part) => part.first));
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
  const bySku = new Map(lines.map((line) => [line.sku, line]));
  for (const cancel of pooled.toSorted((a, b) => Number(bySku.has(b.sku)) - Number(bySku.has(a.sku)))) {
    const exact = bySku.get(cancel.sku);
    take(cancel, exact ? [exact] : lines.filter((line) => namesLine(cancel, line)));
  }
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
  if (statements.length === 1 && only?.type === 'order' && !isOrderCancelled) {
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
