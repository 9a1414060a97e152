import type { Explanation } from '@bestboard/api';
import type { Ledger } from '@bestboard/ledger';
import {
  type Algorithm,
  addAmount,
  type BoardSpec,
  PERIOD_SHAPES,
  type Signal,
  type Sums,
} from '@bestboard/ranking';
import { type Breakdown, breakDown, inUnits, ownSpan, pointsOf, type Timeline } from './breakdown.ts';

/** A product's breakdown, and from the same reading its signals in each bucket of the board's window, up to now. */
export async function breakDownWithHistory(
  ledger: Ledger,
  spec: BoardSpec,
  algorithm: Algorithm,
  productId: string,
  atSeq: number,
): Promise<Breakdown & Pick<Explanation, 'history'>> {
  const { period, startWallMs } = spec.tally.window;
  // A past hour is stored as one sum.
  const grain = period === 'HOURLY' && startWallMs !== undefined ? 'hour' : PERIOD_SHAPES[period].grain;
  const { fromMs, toMs } = ownSpan(ledger, spec.tally);
  const buckets = ledger.calendar.bucketsIn(grain, { fromMs, toMs: Math.min(toMs, ledger.clock() + 1) });
  const stored = new Map<number, Sums<Signal>>(buckets.map((span) => [span.fromMs, new Map()]));
  const timeline: Timeline = {
    buckets,
    add(signal, startMs, amount) {
      const counts = stored.get(ledger.calendar.startOf(grain, startMs));
      if (counts) addAmount(counts, signal, amount);
    },
  };
  const [breakdown] = await breakDown(ledger, spec, algorithm, [productId], atSeq, timeline);
  const history = [...stored].map(([startMs, counts]) => {
    const signals = inUnits(counts);
    return { from: new Date(startMs).toISOString(), signals, points: pointsOf(signals, algorithm) };
  });
  return { ...(breakdown as Breakdown), history };
}
