import { type TallyRecord, talliesOf, tallyName } from '@bestboard/boards';
import { resolveWindow, type TallySpec, windowAnchorMs } from '@bestboard/ranking';
import { cutBoards } from '../boards/cut.ts';
import type { Lane } from '../lane/lane.ts';
import { warmthOf } from '../memory/warmth.ts';
import { fill } from './fill.ts';

/** The tallies that the lane's boards are cut from, by name. */
export function neededTallies(lane: Lane): Map<string, TallySpec> {
  const needed = new Map<string, TallySpec>();
  for (const { spec, tallyNames } of lane.boards.values()) {
    for (const [index, tally] of talliesOf(spec).entries()) needed.set(tallyNames[index] as string, tally);
  }
  return needed;
}

/** The needed tallies that the lane lacks, or has only for an earlier window or generation. */
export function dueTallies(lane: Lane, generation: number): { spec: TallySpec; isCold: boolean }[] {
  const { calendar, clock } = lane.tools.ledger;
  return [...neededTallies(lane)].flatMap(([name, spec]) => {
    const tally = lane.tallies.get(name);
    const isCurrent =
      tally &&
      tally.generation >= generation &&
      tally.anchorMs === windowAnchorMs(spec.window, calendar, clock());
    return isCurrent ? [] : [{ spec, isCold: !tally }];
  });
}

/**
 * Makes tallies for their windows as they are now, and tells whether Redis had room.
 * Earlier ones serve, live, until these take their place.
 */
export function assembleTallies(
  lane: Lane,
  specs: readonly TallySpec[],
  generation: number,
): Promise<boolean> {
  const { calendar, clock } = lane.tools.ledger;
  const nowMs = clock();
  const tallies = specs.map((spec): TallyRecord => {
    const name = tallyName(spec);
    return {
      name,
      spec,
      generation,
      terms: resolveWindow(spec.window, calendar, nowMs).terms,
      anchorMs: windowAnchorMs(spec.window, calendar, nowMs),
      columns: [
        { key: `${lane.store.keys.prefix}${name}:${lane.store.uniqueName()}`, weights: spec.weights },
      ],
    };
  });
  const isLive = specs.some((spec) => warmthOf(spec, lane.tools.ledger) === 'live');
  return fill(lane, tallies, isLive ? 'live' : 'cold', async (tally) => {
    const earlier = lane.tallies.get(tally.name);
    lane.tallies.set(tally.name, tally);
    await lane.store.changeEvenIfFull([[...lane.register(tally), ...(earlier ? lane.unlink(earlier) : [])]]);
    for (const board of lane.boards.values()) board.needsCut ||= board.tallyNames.includes(tally.name);
    await cutBoards(lane);
  });
}
