import type { Warmth } from '@bestboard/boards';
import type { Ledger } from '@bestboard/ledger';
import { periodSpan, type TallySpec } from '@bestboard/ranking';

/** A calendar period is live until it ends, as a rolling one always is. */
export function warmthOf(
  { window: { period, startWallMs } }: TallySpec,
  { calendar, clock }: Ledger,
): Warmth {
  return startWallMs === undefined || periodSpan(period, startWallMs, calendar).toMs > clock()
    ? 'live'
    : 'cold';
}
