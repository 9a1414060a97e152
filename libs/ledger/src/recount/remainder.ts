import { cellsOf, DAY_MS, EVERYONE, forEachAmount, HOUR_MS } from '@bestboard/ranking';
import { sql } from 'kysely';
import { readFirstDay } from '../catalogue/product-numbers.ts';
import { readJournalStartMs } from '../journal/expire.ts';
import { type RowRange, visitRowsAndLog } from '../totals/read-signals.ts';
import type { Phase } from './phase.ts';

const MS_PER_STEP = 7 * DAY_MS;

/** What a new variant earned before the journal begins is known only as sums. Those move as they are, for good. */
export const moveRemainder: Phase = async function* (ledger, { moves = [] }, resumeAt) {
  const owners = new Map(
    moves.flatMap(({ from, to, sku }) => (sku === undefined ? [[from, to] as const] : [])),
  );
  if (owners.size === 0) return;
  const firstDay = await readFirstDay(ledger, owners.keys());
  if (firstDay === null) return;
  const endMs = (await readJournalStartMs(ledger.db)) + HOUR_MS;
  const firstMs = ledger.calendar.fromWall(firstDay * DAY_MS);

  for (let fromMs = (resumeAt as number | undefined) ?? firstMs; fromMs < endMs; ) {
    // Steps end with a day, so that no slot moves into an hour of another step.
    const span = { fromMs, toMs: ledger.calendar.startOf('day', fromMs + MS_PER_STEP) };
    // Hour rows and slot rows hold everything once.
    const ranges = (['hour', 'slot'] as const).map((grain): RowRange => ({ grain, ...span }));
    const query = {
      spans: [span],
      signals: ['views', 'viewers', 'carts', 'likes'] as const,
      cells: cellsOf(EVERYONE),
      productIds: new Set(owners.keys()),
    };
    yield {
      async count({ trx }, _rules, tally) {
        await sql`select from totals_head for share`.execute(trx);
        await visitRowsAndLog(
          ledger,
          trx,
          ranges,
          query,
          ({ signal, startMs: occurredAtMs, cell, amounts }) =>
            forEachAmount(amounts, (variantId, amount) => {
              tally.add(signal, { productId: variantId, occurredAtMs, cell }, -amount);
              tally.add(
                signal,
                { productId: owners.get(variantId) ?? variantId, occurredAtMs, cell },
                amount,
              );
            }),
        );
        return async () => {};
      },
      resumeAt: span.toMs,
      share: Math.min(1, (span.toMs - firstMs) / (endMs - firstMs)),
    };
    fromMs = span.toMs;
  }
};
