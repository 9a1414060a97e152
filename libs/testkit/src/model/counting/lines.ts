import { type Arrival, inTimeOrder, type Part } from './arrival.ts';
import { type Entry, isSameLine } from './entries.ts';
import { byText, grouped, rounded, sumOf } from './sums.ts';

/** With no quantity it takes everything. */
export type Return = Pick<Part, 'sku' | 'lineId' | 'quantity'>;

export interface Line {
  sku: string;
  first: Arrival;
  left: number;
  revenue: number;
}

const quantityOf = (returns: Return[]) => sumOf(returns, ({ quantity = Infinity }) => quantity);

/** What is left of one product's lines in an order. */
export function linesLeft(productId: string, entries: Entry[], returns: Return[]): Line[] {
  const entriesOf = ({ sku }: Return) => entries.filter((entry) => isSameLine(productId, sku, entry.sku));
  const inIdOrder = entries
    .map((entry) => ({ ...entry, left: entry.quantity }))
    .sort((a, b) => byText(a.sku, b.sku));
  const take = (each: Return, goods: { sku: string; left: number }[]) => {
    const named = goods.filter(({ sku }) => sku === each.sku);
    let wanted = quantityOf([each]);
    for (const stock of named.length > 0
      ? named
      : goods.filter(({ sku }) => isSameLine(productId, sku, each.sku))) {
      const taken = Math.min(wanted, stock.left);
      stock.left -= taken;
      wanted -= taken;
    }
  };
  const namesEntry = (each: Return) =>
    each.lineId && entriesOf(each).some(({ lineId }) => lineId === each.lineId);
  const waits = (each: Return) =>
    each.lineId && !each.quantity && entriesOf(each).every(({ lineId }) => lineId);

  const sizesFirst = returns.toSorted((a, b) => Number(a.sku === productId) - Number(b.sku === productId));
  for (const each of sizesFirst.filter(namesEntry))
    take(
      each,
      inIdOrder.filter(({ lineId }) => lineId === each.lineId),
    );
  const lines = grouped(inIdOrder, ({ sku }) => sku).map((own) => {
    const left = sumOf(own, (entry) => entry.left);
    const amount = sumOf(own, (entry) => entry.left && (entry.amount * entry.left) / entry.quantity);
    const [first = own[0].first] = own.map((entry) => entry.first).sort(inTimeOrder);
    return { sku: own[0].sku, first, left, price: amount / left };
  });
  for (const each of sizesFirst) if (!namesEntry(each) && !waits(each)) take(each, lines);
  return lines.map(({ sku, first, left, price }) => ({
    sku,
    first,
    left,
    revenue: left && rounded(left * price),
  }));
}
