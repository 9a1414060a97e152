import { DAY_MS, HOUR_MS, MINUTE_MS } from '@bestboard/ranking';
import { BEHAVIOURS } from './behaviours.ts';
import { type DemoProduct, PRODUCTS } from './catalogue.ts';
import { BOOSTED } from './cheat.ts';
import { pick, seeded } from './random.ts';

const WAVE_DAYS = 12;
/** A wave grows by a factor of e in this time, and fades in twice as long. */
const WAVE_GROWTH_DAYS = 0.9;
/** 21:00 in Seoul. */
const BUSIEST_UTC_HOUR = 12;
const SPOTLIGHT_MS = 15 * MINUTE_MS;
const SPOTLIGHT_DAILY_VIEWS = 3000;

const UNNOTICED = PRODUCTS.filter(
  ({ behaviour, listing }) => behaviour === 'long-tail' && !listing.soldOut && !listing.hidden,
).filter((product) => product !== BOOSTED);

/** Rising products take turns, so that some are on their way up whenever the demo is started. */
function waveHeight({ place }: DemoProduct, atMs: number): number {
  const days = (atMs / DAY_MS + (place * WAVE_DAYS) / BEHAVIOURS.rising.productCount) % WAVE_DAYS;
  const fromPeak = days - WAVE_DAYS / 2;
  return 0.02 + Math.exp((fromPeak < 0 ? fromPeak : -fromPeak / 2) / WAVE_GROWTH_DAYS);
}

/** Gives the pace of each product's views at a moment, in views a day. */
export function demandAt(atMs: number): (product: DemoProduct) => number {
  const busyness = 1 + 0.35 * Math.cos((2 * Math.PI * (atMs - BUSIEST_UTC_HOUR * HOUR_MS)) / DAY_MS);
  // As if someone had just posted about it. This keeps the hourly boards moving.
  const inSpotlight = pick(seeded(`spotlight ${Math.floor(atMs / SPOTLIGHT_MS)}`), UNNOTICED);
  return (product) => {
    if (product === inSpotlight) return SPOTLIGHT_DAILY_VIEWS;
    return product.dailyViews * busyness * (product.behaviour === 'rising' ? waveHeight(product, atMs) : 1);
  };
}
