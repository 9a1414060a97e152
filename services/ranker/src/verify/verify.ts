import { setTimeout as delay } from 'node:timers/promises';
import {
  allLanes,
  LaneView,
  type RedisConnection,
  type SetRecord,
  type TallyRecord,
  talliesOf,
  tallyName,
} from '@bestboard/boards';
import {
  type CatalogueMirror,
  type Ledger,
  LogGapError,
  readHead,
  SLOTS_KEPT_MS,
  wereBoardsMade,
} from '@bestboard/ledger';
import { cellsOf, groupBy } from '@bestboard/ranking';
import { compare, LaneBusyError, type Subject } from './compare.ts';
import { Expectation } from './expectation.ts';
import { boardSubjects, setSubjects } from './subjects.ts';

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

/** A board can be a moment behind its tally or the catalogue, so a difference must persist to count. */
const BOARD_RETRIES = 3;
const BOARD_RETRY_MS = 300;

async function verifyLane(parts: VerifyParts, view: LaneView, result: Verification): Promise<void> {
  const { ledger, catalogue, signal } = parts;
  const cells = cellsOf(view.id.audience);
  const check = async (expectation: Expectation, subject: Subject, retries = 0) => {
    signal?.throwIfAborted();
    let verdict = await compare(view, expectation, subject);
    for (let left = retries; typeof verdict === 'object' && left > 0; left--) {
      await delay(BOARD_RETRY_MS);
      await catalogue.sync();
      verdict = await compare(view, expectation, subject);
    }
    if (verdict !== 'replaced') result.checked++;
    if (typeof verdict === 'object') result.differences.push(`${subject.key} ${verdict.difference}`);
  };

  // Left from before a long stop: PostgreSQL no longer has those minutes apart, and a ranker replaces them.
  const isOutlived = (set: SetRecord, bySlot: boolean) =>
    bySlot && (set.terms[0]?.fromMs ?? 0) < ledger.clock() - SLOTS_KEPT_MS;
  const sets = await view.sets();
  const buckets = sets
    .filter((set) => 'grain' in set)
    .filter((set) => !isOutlived(set, set.grain === 'slot'));
  for (const group of groupBy(buckets, (bucket) => bucket.grain).values()) {
    const expectation = new Expectation(ledger, cells, group);
    for (const subject of setSubjects(expectation, group)) await check(expectation, subject);
  }

  const isRollingHour = ({ spec: { window } }: TallyRecord) =>
    window.period === 'HOURLY' && window.startWallMs === undefined;
  const tallies = sets.filter((set) => 'spec' in set).filter((set) => !isOutlived(set, isRollingHour(set)));
  const unchecked = new Set(tallies);
  const boards = groupBy(await view.boards(), ([, { spec }]) => talliesOf(spec).map(tallyName).join(' '));
  for (const names of new Set([...boards.keys(), ...tallies.map((tally) => tally.name)])) {
    const sources = names.split(' ').map((name) => tallies.find((tally) => tally.name === name));
    if (!sources.every((tally) => tally !== undefined)) continue;
    const expectation = new Expectation(ledger, cells, sources);
    for (const subject of setSubjects(
      expectation,
      sources.filter((tally) => unchecked.delete(tally)),
    ))
      await check(expectation, subject);
    // Boards follow the catalogue as it is now, so they can be judged only once the lane has seen all of it.
    await catalogue.sync();
    if (((await view.state())?.shownSeq ?? 0) < catalogue.seq) continue;
    for (const subject of boardSubjects(parts, view, expectation, boards.get(names) ?? [])) {
      await check(expectation, subject, result.differences.length === 0 ? BOARD_RETRIES : 1);
    }
  }
}

/** Compares every bucket, tally and board in Redis with PostgreSQL. It changes nothing, and events go on. */
export async function verify(parts: VerifyParts): Promise<Verification> {
  const { ledger, redis } = parts;
  const result: Verification = { checked: 0, differences: [], entriesBehind: 0 };
  let laneCount = 0;
  for (const id of allLanes(ledger.boardSpace)) {
    const view = new LaneView(redis, id);
    const state = await view.state();
    if (!state) continue;
    laneCount++;
    const entriesBehind = (await readHead(ledger.db)).seq - state.seq;
    result.entriesBehind = Math.max(result.entriesBehind, entriesBehind);
    try {
      if (entriesBehind < 0) throw new LogGapError('it is ahead of the log');
      await verifyLane(parts, view, result);
    } catch (error) {
      if (!(error instanceof LogGapError || error instanceof LaneBusyError)) throw error;
      result.differences.push(`${view.keys.prefix}* cannot be compared: ${error.message}`);
    }
  }
  if (laneCount === 0 && (await wereBoardsMade(ledger)))
    result.differences.push('Redis has lost all of its boards');
  return result;
}
