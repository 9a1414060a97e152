import { type Ledger, readStoredOffsets } from '@bestboard/ledger';
import { type Context, startLoop } from '@bestboard/runtime';
import type { KafkaSettings } from './client.ts';
import type { LagWatch, PartitionLag } from './lag.ts';

/** Orders with no price need the catalogue, but one that cannot be read must not stop them for good. */
const HEAD_START_MS = 60_000;
const LOOK_MS = 250;

export interface HeadStart {
  /** Why events should wait, if so. */
  obstacle(): string | undefined;
  /** For when the database may have lost products. */
  renew(): void;
  stop(): void;
}

/** Holds events back until the catalogue's topics are stored as far as they went at the first look. */
export function giveCatalogueHeadStart(
  { productTopics = [], groupId }: KafkaSettings,
  ledger: Ledger,
  lag: LagWatch,
  { log }: Context,
): HeadStart {
  let wait: { endsMs: number; goals?: PartitionLag[] };
  const isWaiting = () => productTopics.length > 0 && performance.now() < wait.endsMs;
  const renew = () => {
    wait = { endsMs: performance.now() + HEAD_START_MS };
  };
  renew();

  const loop = startLoop("following the catalogue's backlog", LOOK_MS, log, async () => {
    const [current, lags] = [wait, lag.latest()];
    if (!isWaiting() || !lags) return;
    current.goals ??= lags;
    for (const topic of productTopics) {
      const stored = await readStoredOffsets(ledger, { groupId, topic });
      for (const { partition, startOffset, groupOffset } of lags.filter((each) => each.topic === topic)) {
        // The group's offset is ahead after a restore, and the stored one after the group was reset.
        const reached = Math.min(groupOffset, Math.max(stored.get(partition)?.nextOffset ?? 0, startOffset));
        const goal = current.goals.find((each) => each.topic === topic && each.partition === partition);
        if (goal && reached < goal.endOffset) return;
      }
    }
    current.endsMs = 0;
  });
  return {
    obstacle: () => (isWaiting() ? 'waiting for the catalogue to be read first' : undefined),
    renew,
    stop: () => void loop.stop(),
  };
}
