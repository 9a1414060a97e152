import type { Explanation } from '@bestboard/api';
import { type Ledger, readSignals } from '@bestboard/ledger';
import {
  type Algorithm,
  addAmount,
  type BoardSpec,
  cellsOf,
  forEachAmount,
  PERIOD_SHAPES,
  SIGNALS,
  type Signal,
  type Sums,
} from '@bestboard/ranking';
import { inUnits, ownSpan, pointsOf } from './breakdown.ts';

/** A product's signals in each bucket of a board's window, up to now. */
export async function historyOf(
  ledger: Ledger,
  spec: BoardSpec,
  algorithm: Algorithm,
  productId: string,
): Promise<Explanation['history']> {
  const { period, startWallMs } = spec.tally.window;
  // A past hour is stored as one sum.
  const grain = period === 'HOURLY' && startWallMs !== undefined ? 'hour' : PERIOD_SHAPES[period].grain;
  const { fromMs, toMs } = ownSpan(ledger, spec.tally);
  const spans = ledger.calendar.bucketsIn(grain, { fromMs, toMs: Math.min(toMs, ledger.clock() + 1) });
  const stored = new Map<number, Sums<Signal>>(spans.map((span) => [span.fromMs, new Map()]));
  const query = { spans, signals: SIGNALS, cells: cellsOf(spec.audience), productIds: new Set([productId]) };
  await readSignals(ledger, query, ({ signal, startMs, amounts }, sign) => {
    const counts = stored.get(ledger.calendar.startOf(grain, startMs)) ?? new Map();
    forEachAmount(amounts, (_, amount) => addAmount(counts, signal, sign * amount));
  });
  return [...stored].map(([startMs, counts]) => {
    const signals = inUnits(counts);
    return { from: new Date(startMs).toISOString(), signals, points: pointsOf(signals, algorithm) };
  });
}
