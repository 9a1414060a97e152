import { DAY_MS, HOUR_MS } from '@bestboard/ranking';
import { startLoop } from '@bestboard/runtime';
import type { Shop } from '../shop/shop.ts';

/** Further back than any rolling board, or any experiment that can still change, looks. */
const KEPT_MS = 130 * DAY_MS;

/** A real shop keeps orders, likes and totals for good. A demo that is left running must not fill the disk. */
export function forgetOldTraffic({ ledger, context, onClose }: Shop): void {
  const loop = startLoop('demo clean-up', HOUR_MS, context.log, async () => {
    const beforeMs = ledger.calendar.startOf('day', context.clock() - KEPT_MS);
    await ledger.db.transaction().execute(async (trx) => {
      await trx.deleteFrom('order_lines').where('occurred_at_ms', '<', beforeMs).execute();
      await trx.deleteFrom('votes').where('occurred_at_ms', '<', beforeMs).execute();
      await trx.deleteFrom('totals').where('start_ms', '<', beforeMs).execute();
    });
  });
  onClose(() => loop.stop());
}
