import type { LaneView, LaneWriter } from '@bestboard/boards';
import { assertOwnHistory, type Head, type Ledger, LogGapError } from '@bestboard/ledger';
import { warmthOf } from '../boards/warmth.ts';
import { Lane, type LaneTools } from './lane.ts';

/** A reader that is waiting asks several times a second. */
const ABANDONED_SECONDS = 3;

/** Throws `HistoryBreakError` if the lane has followed another log. One too old to tell is made anew anyway. */
export async function assertOwnLane(ledger: Ledger, view: LaneView): Promise<void> {
  const state = await view.state();
  if (!state) return;
  await assertOwnHistory(ledger, state.reached).catch((error) => {
    if (!(error instanceof LogGapError)) throw error;
  });
}

/** The boards that are there go on serving until they are cut again. Past dates can wait to be asked for. */
async function inherit(lane: Lane): Promise<void> {
  const { store, tools } = lane;
  const boards = await store.boards();
  const live = boards.filter(([, { spec }]) => warmthOf(spec.tally, tools.ledger) === 'live');
  for (const [name, record] of live) lane.boards.add(name, record, 'inherited');
  await store.drop({ boards: boards.map(([name]) => name).filter((name) => !lane.boards.find(name)) });
  await store.dropAllBut(lane.boards.names);
}

/** After an outage, what has long been given up must not come before the boards that are wanted now. */
async function dropAbandoned(lane: Lane): Promise<void> {
  const [wanted, idle] = await Promise.all([lane.store.wanted(), lane.store.idleSeconds()]);
  const isIdleFor = (seconds: number) => (name: string) =>
    (idle.get(name) ?? 0) > seconds && !lane.isAlwaysWarm(name);
  const requests = wanted.map(([name]) => name).filter((name) => !lane.boards.find(name));
  await lane.boards.drop([
    ...requests.filter(isIdleFor(ABANDONED_SECONDS)),
    ...lane.boards.names.filter(isIdleFor(lane.tools.ledger.config.retention.idleBoardSeconds)),
  ]);
}

/**
 * Takes a lane over at the head of the log. Of what is in Redis only the boards stay, and only if it is whole.
 * Gives nothing if its last ranker has gone beyond `head`, so that no board ever goes back.
 */
export async function openLane(store: LaneWriter, tools: LaneTools, head: Head): Promise<Lane | undefined> {
  await assertOwnLane(tools.ledger, store);
  const state = (await store.claim()) ? await store.state() : undefined;
  if (state && state.reached.seq > head.seq) return undefined;
  const lane = new Lane(store, tools, head);
  await lane.exclusive(async () => {
    await (state ? inherit(lane) : store.empty());
    await dropAbandoned(lane);
    await lane.announceCursor();
  });
  return lane;
}
