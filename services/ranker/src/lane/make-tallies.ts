import { Scores } from '../boards/scores.ts';
import type { Tally } from '../boards/tally.ts';
import { addTotals, type WindowSums } from '../sums/window.ts';
import type { Lane } from './lane.ts';

interface Draft {
  tally: Tally;
  scores: Scores;
}

function putInPlace(lane: Lane, { tally, scores }: Draft, generation: number): Promise<void> {
  return lane.exclusive(async () => {
    const mustAnnounce = lane.hasInheritedBoards || (tally.scores && tally.generation < generation);
    lane.endDrafts(scores.windows);
    tally.replaceScores(scores, generation);
    await lane.boards.cut();
    if (mustAnnounce) await lane.announceCursor();
  });
}

/**
 * Makes tallies' scores for their windows as they are now, and cuts their boards. Events go on meanwhile, and
 * earlier scores serve, live, until these take their place. Additions commute, so a window can take in new changes
 * while it still gets its past: from buckets if they can give it, or else from PostgreSQL.
 */
export async function makeTallies(lane: Lane, tallies: readonly Tally[], generation: number): Promise<void> {
  const { ledger, onWindowMade } = lane.tools;
  const { calendar, clock } = ledger;
  const drafts = tallies.map((tally) => ({
    tally,
    scores: new Scores(tally.spec, calendar, tally.anchorAt(calendar, clock())),
  }));
  const windows = drafts.flatMap(({ scores }) => scores.windows);
  const unfilled: WindowSums[] = [];
  try {
    const atSeq = await lane.exclusive(async () => {
      await lane.buckets.enter(generation);
      for (const window of windows) {
        if (await lane.buckets.assemble(window)) onWindowMade('union');
        else unfilled.push(window);
      }
      return lane.beginDrafts(windows);
    });
    const needsTotals = ({ scores }: Draft) => scores.windows.some((window) => unfilled.includes(window));
    // These must not wait for PostgreSQL, which may be down.
    for (const draft of drafts) if (!needsTotals(draft)) await putInPlace(lane, draft, generation);
    if (unfilled.length > 0) await addTotals(ledger, lane.cells, unfilled, atSeq, () => lane.assertOpen());
    for (const _window of unfilled) onWindowMade('totals');
    for (const draft of drafts) if (needsTotals(draft)) await putInPlace(lane, draft, generation);
  } finally {
    lane.endDrafts(windows);
  }
}
