import type { Explanation } from '@bestboard/api';
import { type Ledger, readSignals } from '@bestboard/ledger';
import {
  type Algorithm,
  type BoardSpec,
  cellsOf,
  forEachAmount,
  PERIOD_SHAPES,
  SIGNALS,
} from '@bestboard/ranking';
import { inUnits, noSignals, ownSpan, pointsOf } from './breakdown.ts';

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
  const stored = new Map(spans.map((span) => [span.fromMs, noSignals()]));
  const query = { spans, signals: SIGNALS, cells: cellsOf(spec.audience), productIds: new Set([productId]) };
  await readSignals(ledger, query, ({ signal, startMs, amounts }, sign) => {
    const counts = stored.get(ledger.calendar.startOf(grain, startMs)) ?? noSignals();
    forEachAmount(amounts, (_, amount) => {
      counts[signal] += sign * amount;
    });
  });
  return [...stored].map(([startMs, counts]) => {
    const signals = inUnits(counts);
    return { from: new Date(startMs).toISOString(), signals, points: pointsOf(signals, algorithm) };
  });
}
