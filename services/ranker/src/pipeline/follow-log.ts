import {
  assertOwnHistory,
  type Head,
  type Ledger,
  LogGapError,
  rangeEnd,
  readLog,
  readToken,
} from '@bestboard/ledger';
import { groupBy, PIPELINE_SIGNALS, type Pipeline } from '@bestboard/ranking';
import { allFinished } from '@bestboard/runtime';
import pLimit from 'p-limit';
import { ignoreClosedLane, type Lane } from '../lane/lane.ts';

const MAX_CHANGES_PER_RANGE = 2_000_000;
/** With several, Redis works on one lane while another's step is prepared here. */
const LANES_AT_ONCE = 4;

async function advanceTogether(ledger: Ledger, pipeline: Pipeline, lanes: Lane[], head: Head): Promise<void> {
  const from = (lanes[0] as Lane).cursor;
  if (from.seq !== head.seq || from.token !== head.token) await assertOwnHistory(ledger, from);
  // The head has moved since it was read.
  if (from.seq > head.seq) return;
  const toSeq = await rangeEnd(ledger.db, from.seq, head.seq, MAX_CHANGES_PER_RANGE);
  const to = toSeq === head.seq ? head : { seq: toSeq, token: Number(await readToken(ledger, toSeq)) };
  const slices = await readLog(ledger.db, from.seq, toSeq, PIPELINE_SIGNALS[pipeline]);
  const limit = pLimit(LANES_AT_ONCE);
  await allFinished(
    lanes.map((lane) => limit(() => lane.advance(slices, from, to, head).catch(ignoreClosedLane))),
  );
}

/** Moves lanes one range towards the head. One that the log cannot bring there is closed, to be opened anew. */
export async function followLog(
  ledger: Ledger,
  pipeline: Pipeline,
  lanes: readonly Lane[],
  head: Head,
): Promise<void> {
  for (const group of groupBy(lanes, ({ cursor }) => `${cursor.seq} ${cursor.token}`).values()) {
    try {
      await advanceTogether(ledger, pipeline, group, head);
    } catch (error) {
      if (!(error instanceof LogGapError)) throw error;
      for (const lane of group) lane.close();
    }
  }
}
