import { setTimeout as delay } from 'node:timers/promises';
import {
  assertOwnHistory,
  type Head,
  type Ledger,
  LogGapError,
  rangeEnd,
  readHead,
  readLog,
  readToken,
  recentEventRates,
} from '@bestboard/ledger';
import { groupBy, PIPELINE_SIGNALS, type Pipeline } from '@bestboard/ranking';
import pLimit from 'p-limit';
import { LogRange } from '../sums/sum-range.ts';
import { advance } from './advance.ts';
import type { Lane } from './lane.ts';
import { emptyLane } from './open-lane.ts';

const MAX_CHANGES_PER_RANGE = 1_000_000;
/** With two, Redis works on one lane while the other's next step is prepared here. */
const LANES_AT_ONCE = 2;
const OVERLOADED_ROUND_MS = 700;
const FLOOD_EVENTS_PER_SECOND = 20_000;
const FLOOD_SECONDS = 2;
const REST_PER_ROUND = 2;
const MAX_REST_MS = 8000;
const FLOOD_POLL_MS = 150;

/** Waits for all, so that nothing is still running when the first failure is thrown. */
export async function allFinished(work: readonly Promise<unknown>[]): Promise<void> {
  for (const result of await Promise.allSettled(work)) if (result.status === 'rejected') throw result.reason;
}

async function advanceTogether(ledger: Ledger, pipeline: Pipeline, lanes: Lane[], head: Head): Promise<void> {
  const { seq, token, pending } = lanes[0] as Lane;
  const furthestSeq = pending?.seq ?? seq;
  if (furthestSeq !== head.seq || token !== head.token)
    await assertOwnHistory(ledger, { seq: furthestSeq, token });
  // The head has moved since it was read.
  if (furthestSeq > head.seq) return;
  const toSeq = pending?.seq ?? (await rangeEnd(ledger.db, seq, head.seq, MAX_CHANGES_PER_RANGE));
  const to = toSeq === head.seq ? head : { seq: toSeq, token: Number(await readToken(ledger, toSeq)) };
  const range = new LogRange(
    await readLog(ledger.db, seq, toSeq, PIPELINE_SIGNALS[pipeline]),
    (await ledger.productNumbers.read(ledger.db)).ids,
  );
  const limit = pLimit(LANES_AT_ONCE);
  // A lane that is cutting boards goes last, so that the others need not wait behind it.
  const freeFirst = lanes.toSorted((a, b) => Number(a.isBusy) - Number(b.isBusy));
  await allFinished(freeFirst.map((lane) => limit(() => advance(lane, range, to, head))));
}

/** Moves lanes one range towards the head. One that the log cannot bring there is emptied, to be filled anew. */
export async function followLog(
  ledger: Ledger,
  pipeline: Pipeline,
  lanes: readonly Lane[],
  head: Head,
): Promise<void> {
  for (const group of groupBy(lanes, (lane) => `${lane.seq} ${lane.pending?.seq} ${lane.token}`).values()) {
    try {
      await advanceTogether(ledger, pipeline, group, head);
    } catch (error) {
      if (!(error instanceof LogGapError)) throw error;
      for (const lane of group) await retireLane(lane);
    }
  }
}

/**
 * When events come faster than boards can follow, every round is long and most of it is soon done again.
 * Resting then leaves the processor to ingest, and lets the next round sum more. It ends as soon as the flood does.
 */
export async function giveWayToFlood(
  ledger: Ledger,
  head: Head,
  roundMs: number,
  shouldEnd: () => boolean,
): Promise<void> {
  if (roundMs < OVERLOADED_ROUND_MS) return;
  // A round can also be long because windows are moving, and then events must not wait.
  const [eventsPerSecond = 0] = await recentEventRates(ledger.db, FLOOD_SECONDS, 1);
  if (eventsPerSecond < FLOOD_EVENTS_PER_SECOND) return;
  const restUntilMs = performance.now() + Math.min(roundMs * REST_PER_ROUND, MAX_REST_MS);
  for (let seq = head.seq; performance.now() < restUntilMs && !shouldEnd(); ) {
    const latest = await readHead(ledger.db);
    if (latest.seq === seq) return;
    seq = latest.seq;
    await delay(FLOOD_POLL_MS);
  }
}

export function retireLane(lane: Lane): Promise<void> {
  return lane.exclusive(async () => {
    await emptyLane(lane.store);
    await lane.store.vanish();
    lane.close();
  });
}
