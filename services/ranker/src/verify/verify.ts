import { setTimeout as delay } from 'node:timers/promises';
import { allLanes, type BoardRecord, LaneView, type RedisConnection, tallyName } from '@bestboard/boards';
import {
  type CatalogueMirror,
  type Ledger,
  LogGapError,
  readHead,
  SLOTS_KEPT_MS,
  wereBoardsMade,
} from '@bestboard/ledger';
import { groupBy, resolveWindow } from '@bestboard/ranking';
import { Products } from '../sums/products.ts';
import { compare, LaneBusyError, type Subject } from './compare.ts';
import { boardSubjects, bucketSubjects } from './subjects.ts';

export interface Verification {
  /** Sorted sets that were compared. */
  checked: number;
  differences: string[];
  /** How many log entries the furthest lane has yet to apply. That is no difference: a ranker catches up. */
  entriesBehind: number;
}

export interface VerifyParts {
  ledger: Ledger;
  catalogue: CatalogueMirror;
  redis: RedisConnection;
  signal?: AbortSignal;
}

/** A board can be a moment behind the catalogue, so a difference must persist to count. */
const BOARD_RETRIES = 3;
const BOARD_RETRY_MS = 300;

async function verifyLane(
  { ledger, catalogue, signal }: VerifyParts,
  products: Products,
  view: LaneView,
  result: Verification,
): Promise<void> {
  const check = async (subject: Subject, retries = 0) => {
    signal?.throwIfAborted();
    let verdict = await compare(subject);
    for (let left = retries; typeof verdict === 'object' && left > 0; left--) {
      await delay(BOARD_RETRY_MS);
      await catalogue.sync();
      await products.catchUp();
      verdict = await compare(subject);
    }
    if (verdict !== 'replaced') result.checked++;
    if (typeof verdict === 'object') result.differences.push(`${subject.key} ${verdict.difference}`);
  };
  const sources = { ledger, products, view };

  // Left from before a long stop: PostgreSQL no longer has those minutes apart, and a ranker replaces them.
  const slotsFromMs = ledger.clock() - SLOTS_KEPT_MS;
  const isOutlived = ({ spec: { tally, trend }, anchorMs }: BoardRecord) => {
    const { window } = trend?.baseline ?? tally;
    if (window.period !== 'HOURLY' || window.startWallMs !== undefined) return false;
    return (resolveWindow(window, ledger.calendar, anchorMs).terms[0]?.fromMs ?? 0) < slotsFromMs;
  };

  const buckets = (await view.buckets()).filter(
    ({ grain, fromMs }) => grain !== 'slot' || fromMs >= slotsFromMs,
  );
  for (const group of groupBy(buckets, ({ grain }) => grain).values())
    for (const subject of bucketSubjects(sources, group)) await check(subject);

  const boards = (await view.boards()).filter(([, record]) => !isOutlived(record));
  for (const group of groupBy(
    boards,
    ([, { spec, anchorMs }]) => `${tallyName(spec)} ${anchorMs}`,
  ).values()) {
    // Boards follow the catalogue as it is now, so they can be judged only once the lane has seen all of it.
    await catalogue.sync();
    if (((await view.state())?.shownSeq ?? 0) < catalogue.seq) continue;
    for (const subject of boardSubjects(sources, group))
      await check(subject, result.differences.length === 0 ? BOARD_RETRIES : 1);
  }
}

/** Compares every bucket and board in Redis with PostgreSQL. It changes nothing, and events go on. */
export async function verify(parts: VerifyParts): Promise<Verification> {
  const { ledger, catalogue, redis } = parts;
  const result: Verification = { checked: 0, differences: [], entriesBehind: 0 };
  const products = new Products(ledger, catalogue);
  let laneCount = 0;
  try {
    for (const id of allLanes(ledger.boardSpace)) {
      const view = new LaneView(redis, id);
      const state = await view.state();
      if (!state) continue;
      laneCount++;
      const { seq } = await readHead(ledger.db);
      result.entriesBehind = Math.max(result.entriesBehind, seq - state.shownSeq);
      try {
        if (state.reached.seq > seq) throw new LogGapError('it is ahead of the log');
        await verifyLane(parts, products, view, result);
      } catch (error) {
        if (!(error instanceof LogGapError || error instanceof LaneBusyError)) throw error;
        result.differences.push(`${view.keys.prefix}* cannot be compared: ${error.message}`);
      }
    }
  } finally {
    products.close();
  }
  if (laneCount === 0 && (await wereBoardsMade(ledger)))
    result.differences.push('Redis has lost all of its boards');
  return result;
}
