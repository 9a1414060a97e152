import {
  addAmount,
  exactWeights,
  getOrAdd,
  InputError,
  isAnonymous,
  NOBODY,
  SIGNALS,
  type Signal,
  type Sums,
  shopperOf,
  times,
} from '@bestboard/ranking';
import type { Ledger } from '../ledger.ts';
import { readHead } from '../log/read.ts';
import { identifyShoppers, type KnownShopper } from '../shoppers/ids.ts';
import { readCredits } from './credits.ts';
import { Inquiry, readTotals, type Scoring } from './inquiry.ts';

/** Each takes a few hundred bytes while the answer is made. */
export const MAX_SHOPPERS_OF_PRODUCT = 2_000_000;

/** Shoppers are held in this many parts, since growing or looking up one large part would hold up the process. */
const PARTS = 128;

/** In the order of `SIGNALS`. */
type Amounts = number[];

/** Who made a product's score. The sums are in stored units, times the window's factors, and add up to `total`. */
export interface ScoreShares {
  /** The log entry that they stand at. */
  seq: number;
  total: Sums<Signal>;
  /** The largest share first. */
  listed: (KnownShopper & { sums: Sums<Signal> })[];
  others: { count: number; sums: Sums<Signal> };
  erased: { count: number; sums: Sums<Signal> };
  anonymous: Sums<Signal>;
  /** What no stored fact accounts for, or one whose shopper was not kept. */
  untraced: Sums<Signal>;
}

const toSums = (amounts: Amounts): Sums<Signal> =>
  new Map(SIGNALS.map((signal, at) => [signal, amounts[at] ?? 0]));
const noAmounts = (): Amounts => SIGNALS.map(() => 0);

function addTo(sums: Amounts, amounts: Amounts): void {
  for (const [at, amount] of amounts.entries()) sums[at] = (sums[at] as number) + amount;
}

async function sumByShopper(inquiry: Inquiry, productId: string) {
  const parts = Array.from({ length: PARTS }, () => new Map<number, Amounts>());
  const [anonymous, traced] = [new Map(), new Map()] as [Sums<Signal>, Sums<Signal>];
  let count = 0;
  const addShopper = () => {
    if (++count <= MAX_SHOPPERS_OF_PRODUCT) return noAmounts();
    throw new InputError(
      `this product has over ${MAX_SHOPPERS_OF_PRODUCT} shoppers in this window; choose a shorter period, a gender or an age`,
    );
  };
  await readCredits(inquiry, [productId], SIGNALS, (signal, fact, amount, factor) => {
    const [key, counted] = [shopperOf(fact), times(amount, factor)];
    if (key === NOBODY && !isAnonymous(fact)) return;
    addAmount(traced, signal, counted);
    if (key === NOBODY) return addAmount(anonymous, signal, counted);
    const amounts = getOrAdd(parts[key % PARTS] as Map<number, Amounts>, key, addShopper);
    amounts[SIGNALS.indexOf(signal)] = (amounts[SIGNALS.indexOf(signal)] as number) + Number(counted);
  });
  return { parts, anonymous, traced };
}

async function rankShoppers(inquiry: Inquiry, parts: Map<number, Amounts>[], size: number) {
  // Whole numbers, so that equal shares tie however they were made.
  const { weights } = exactWeights(inquiry.scoring.weights);
  const worths = SIGNALS.map((signal) => weights[signal] ?? 0);
  const others = { count: 0, amounts: noAmounts() };
  const erased = { count: 0, amounts: noAmounts() };
  const putAside = (rest: typeof others, amounts: Amounts) => {
    rest.count++;
    addTo(rest.amounts, amounts);
  };
  const best: { key: number; shopper: KnownShopper; amounts: Amounts; points: number }[] = [];
  for (const part of parts.filter((each) => each.size > 0)) {
    const known = await identifyShoppers(inquiry.db, part.keys());
    for (const [key, amounts] of part) {
      if (!amounts.some((amount, at) => amount && worths[at])) continue;
      const shopper = known.get(key);
      const points = amounts.reduce((sum, amount, at) => sum + amount * (worths[at] as number), 0);
      if (shopper) best.push({ key, shopper, amounts, points });
      else putAside(erased, amounts);
    }
    best.sort((a, b) => b.points - a.points || a.key - b.key);
    for (const { amounts } of best.splice(size)) putAside(others, amounts);
    part.clear();
    await inquiry.pause();
  }
  return {
    listed: best.map(({ shopper, amounts }) => ({ ...shopper, sums: toSums(amounts) })),
    others: { count: others.count, sums: toSums(others.amounts) },
    erased: { count: erased.count, sums: toSums(erased.amounts) },
  };
}

/** Lists the `size` shoppers with the most points, and sums the rest, all as of one log entry. */
export async function readScoreShares(
  ledger: Ledger,
  productId: string,
  scoring: Scoring,
  size: number,
  signal?: AbortSignal,
): Promise<ScoreShares> {
  await ledger.productNumbers.warmUp(ledger.db);
  return ledger.db
    .transaction()
    .setIsolationLevel('repeatable read')
    .execute(async (trx) => {
      const inquiry = new Inquiry(ledger, trx, scoring, signal);
      const { seq } = await readHead(trx);
      await inquiry.refuseIfTooLarge();
      const query = { signals: SIGNALS, productIds: new Set([productId]), atSeq: seq };
      const total = (await readTotals(ledger, scoring, query)).get(productId) ?? new Map();
      const { parts, anonymous, traced } = await sumByShopper(inquiry, productId);
      const untraced: Sums<Signal> = new Map(total);
      for (const [name, amount] of traced) addAmount(untraced, name, -amount);
      return { seq, total, anonymous, untraced, ...(await rankShoppers(inquiry, parts, size)) };
    });
}
