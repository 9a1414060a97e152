import { sumOf } from '../../collections.ts';
import { type Signal, storedPerUnit } from '../../signals.ts';
import type { Crowd, Profile } from '../crowd.ts';
import { MOST_SURPRISE_EACH } from '../surprise.ts';
import type { Usual } from '../usual.ts';
import { asPercent, type Finding, inWords } from './finding.ts';

/** A shopper is heavy from this many times the usual peak. */
const HEAVY_TIMES = 4;
/** Quantities and prices have a long tail: twice as much is taken for only 2^3 times as rare. */
const TAIL_EXPONENT = 3;

const NAMES: Partial<Record<Signal, string>> = {
  viewers: 'days with a view',
  buyers: 'days with an order',
  revenue: 'of revenue',
  logRevenue: 'of logRevenue',
};

const isCount = (signal: Signal) => storedPerUnit(signal) === 1;

/** What the more modest of a product's buyers take. A sofa's all spend much, and that says nothing about them. */
function modestAmountOf(amounts: number[]): number {
  const sorted = amounts.filter((amount) => amount > 0).sort((a, b) => a - b);
  return sorted.length > 1 ? (sorted[Math.floor(sorted.length / 4)] as number) : 0;
}

function findHeavyIn(signal: Signal, { productId, shoppers, points }: Crowd, usual: Usual): Finding[] {
  const amountOf = (shopper: Profile) => shopper.amounts[signal] ?? 0;
  if (isCount(signal) && shoppers.every((shopper) => amountOf(shopper) < HEAVY_TIMES)) return [];
  const known = usual.peakBeside(productId, signal);
  // With nothing to go by, once is usual. For an amount there is no such guess.
  const peak = known?.amount ?? (isCount(signal) ? 1 : 0);
  const bar = isCount(signal) ? peak : Math.max(peak, modestAmountOf(shoppers.map(amountOf)));
  const isAbout = (shopper: Profile) => amountOf(shopper) >= HEAVY_TIMES * bar;
  const heavy = peak > 0 ? shoppers.filter(isAbout) : [];
  if (heavy.length === 0) return [];

  const surprise = sumOf(heavy, (shopper) => {
    const times = amountOf(shopper) / bar;
    return isCount(signal) ? MOST_SURPRISE_EACH * (times - HEAVY_TIMES / 2) : TAIL_EXPONENT * Math.log(times);
  });
  const share = asPercent({ hits: sumOf(heavy, (shopper) => shopper.points), of: points });
  const who = heavy.length === 1 ? '1 shopper' : `${inWords(heavy.length)} shoppers`;
  const text = [
    `${who} made ${share} of its score, with ${inWords(sumOf(heavy, amountOf))} ${NAMES[signal] ?? signal}.`,
    known === undefined
      ? 'No other product has any from a known shopper.'
      : `On ${inWords(known.products.hits)} of ${inWords(known.products.of)} other products, no shopper has more than ${inWords(peak)}.`,
  ].join(' ');
  return [{ code: 'few-shoppers', text, surprise, isAbout }];
}

/** Shoppers who each give far more of a signal than the keenest shopper of a usual product does. */
export function findHeavyShoppers(crowd: Crowd, signals: readonly Signal[], usual: Usual): Finding[] {
  return signals.flatMap((signal) => findHeavyIn(signal, crowd, usual));
}
