// Format 1 kept a hash of each shopper, product and hour that had counted. Those cannot be turned into `visit_marks`,
// so a view from before the upgrade, as in a file that overlaps live traffic, is held against them as well.
import { HOUR_MS, isVisit, type ShopEvent } from '@bestboard/ranking';
import { sql } from 'kysely';
import { given } from '../database/bulk.ts';
import type { Ledger } from '../ledger.ts';
import type { Write } from '../log/write.ts';
import { asSession, asUser } from '../shoppers/ids.ts';
import { digest } from './event-keys.ts';

const KEY_DIGITS = 32;
const SHOPPER_DIGITS = 14;

export function earlyMarkOf(
  { upgradedAtMs, calendar, config }: Ledger,
  event: ShopEvent,
  productOf: (sku: string) => string,
): string | undefined {
  if (upgradedAtMs === null || event.occurredAtMs > upgradedAtMs + HOUR_MS) return undefined;
  if ('items' in event || config.events.countRepeatViews) return undefined;
  const { type, productId: sku, userId, sessionId, occurredAtMs } = event;
  const shopper = userId === undefined ? sessionId && asSession(sessionId) : asUser(userId);
  if (!shopper || !isVisit({ type, sku })) return undefined;
  const seen = `${type}\n${calendar.startOf('hour', occurredAtMs)}\n${productOf(sku)}`;
  return digest(shopper, SHOPPER_DIGITS) + digest(seen, KEY_DIGITS - SHOPPER_DIGITS);
}

/** `ids` have their prefixes. */
export async function removeEarlyMarks({ trx, ledger }: Write, ids: readonly string[]): Promise<void> {
  if (ledger.upgradedAtMs === null) return;
  await sql`
    delete from early_view_marks using ${given(
      ids.map((id) => digest(id, SHOPPER_DIGITS)),
      {
        first: ['uuid', (shopper) => shopper.padEnd(KEY_DIGITS, '0')],
        last: ['uuid', (shopper) => shopper.padEnd(KEY_DIGITS, 'f')],
      },
    )}
    where key between given.first and given.last
  `.execute(trx);
}
