import type { Origin, Rules, ShopEvent } from '@bestboard/ranking';
import type { Write } from '../log/write.ts';
import { Claims, originAfter } from './claims.ts';
import { earlyMarkOf } from './early-marks.ts';
import { plainKeyOf } from './event-keys.ts';
import type { Lookups } from './lookups.ts';

export interface Batch {
  events: readonly ShopEvent[];
  /** Each event's `keyOf`. */
  keys: readonly (string | undefined)[];
  importId: number;
}

const isDefined = (key: string | undefined) => key !== undefined;

/** Tells which of a batch's events have come before, and remembers the others. */
export async function loadMemory(
  current: Write,
  { events, keys, importId }: Batch,
  lookups: Promise<Lookups>,
  rules: Rules,
) {
  const { ledger } = current;
  const isUpgraded = ledger.upgradedAtMs !== null;
  const earlyKeys = isUpgraded
    ? events.map((event) => (event.type === 'cancel' ? plainKeyOf(event) : undefined))
    : [];
  const ids = await Claims.load(
    current,
    'event_ids',
    keys.concat(earlyKeys).filter(isDefined),
    importId,
    rules,
  );
  const { productOf } = await lookups;
  const earlyMarks = isUpgraded ? events.map((event) => earlyMarkOf(ledger, event, productOf)) : [];
  const marks = await Claims.load(current, 'early_view_marks', earlyMarks.filter(isDefined), importId, rules);
  return {
    originOf(index: number): Origin | 'duplicate' {
      const own = ids.claimantsOf(keys[index]);
      if (!isUpgraded) return originAfter(own, importId);
      const early = [...ids.claimantsOf(earlyKeys[index]), ...marks.claimantsOf(earlyMarks[index])];
      return originAfter([...own, ...early], importId);
    },
    remember: (index: number) => keys[index] !== undefined && ids.add(keys[index]),
    save() {
      ids.save();
      marks.save();
    },
  };
}
