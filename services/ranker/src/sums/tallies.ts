import { type TallyRecord, talliesOf, tallyName } from '@bestboard/boards';
import { resolveWindow, type TallySpec, windowAnchorMs } from '@bestboard/ranking';
import { cutBoards } from '../boards/cut.ts';
import type { Lane } from '../lane/lane.ts';
import { fill } from './fill.ts';

/** The tallies that the lane's boards are cut from, by name. */
export function neededTallies(lane: Lane): Map<string, TallySpec> {
  const needed = new Map<string, TallySpec>();
  for (const { spec, tallyNames } of lane.boards.values()) {
    for (const [index, tally] of talliesOf(spec).entries()) needed.set(tallyNames[index] as string, tally);
  }
  return needed;
}

export function isCurrent(lane: Lane, tally: TallyRecord, generation: number): boolean {
  const { calendar, clock } = lane.tools.ledger;
  return (
    tally.generation >= generation && tally.anchorMs === windowAnchorMs(tally.spec.window, calendar, clock())
  );
}

/** Makes a tally for its window as it is now. An earlier one serves, live, until this one takes its place. */
export function assembleTally(lane: Lane, spec: TallySpec, generation: number): Promise<void> {
  const { calendar, clock } = lane.tools.ledger;
  const nowMs = clock();
  const name = tallyName(spec);
  const tally: TallyRecord = {
    name,
    spec,
    generation,
    terms: resolveWindow(spec.window, calendar, nowMs).terms,
    anchorMs: windowAnchorMs(spec.window, calendar, nowMs),
    columns: [{ key: `${lane.store.keys.prefix}${name}:${lane.store.uniqueName()}`, weights: spec.weights }],
  };
  return fill(lane, [tally], async () => {
    const earlier = lane.tallies.get(name);
    lane.tallies.set(name, tally);
    await lane.store.change([[...lane.register(tally), ...(earlier ? lane.unlink(earlier) : [])]]);
    for (const board of lane.boards.values()) board.needsCut ||= board.tallyNames.includes(name);
    await cutBoards(lane);
  });
}
