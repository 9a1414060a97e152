import { HOUR_MS } from '../../time/calendar.ts';
import type { Crowd } from '../crowd.ts';
import { surpriseOf } from '../surprise.ts';
import { SOON_CANCELLED_MS } from '../traits.ts';
import type { Usual } from '../usual.ts';
import { asPercent, type Finding, inWords } from './finding.ts';

/** A shop with hardly any other orders is taken to have had so many more, all kept. */
const ASSUMED_ORDERS = 10;
const HARMLESS_SHARE = 0.1;

export function findSoonCancelled({ productId, orders, soonCancelled }: Crowd, usual: Usual): Finding[] {
  if (soonCancelled === 0) return [];
  const others = usual.cancelsBeside(productId);
  const assumed = { hits: others.hits, of: others.of + ASSUMED_ORDERS };
  const text = [
    `${inWords(soonCancelled)} of its ${inWords(orders)} orders by known shoppers were cancelled within ${SOON_CANCELLED_MS / HOUR_MS} hours.`,
    others.of > 0 ? `On other products, ${asPercent(others)} were.` : 'No other product has such orders.',
  ].join(' ');
  const surprise = surpriseOf({ hits: soonCancelled, of: orders }, assumed, HARMLESS_SHARE);
  return [{ code: 'soon-cancelled', text, surprise, isAbout: (shopper) => shopper.soonCancelled > 0 }];
}
