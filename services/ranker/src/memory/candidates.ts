import { dropBoard } from '../boards/commands.ts';
import type { Board, Lane } from '../lane/lane.ts';
import { neededTallies } from '../sums/tallies.ts';

/** A board that might leave Redis, or only the time of one's last read. */
export interface Candidate {
  lane: Lane;
  name: string;
  board: Board | undefined;
  idleSeconds: number;
}

export async function candidatesIn(lanes: readonly Lane[]): Promise<Candidate[]> {
  const inLane = async (lane: Lane) => {
    const idle = await lane.store.idleSeconds();
    return [...new Set([...lane.boards.keys(), ...idle.keys()])].map((name) => ({
      lane,
      name,
      board: lane.boards.get(name),
      idleSeconds: idle.get(name) ?? Number.MAX_SAFE_INTEGER,
    }));
  };
  return (await Promise.all(lanes.map(inLane))).flat();
}

/** Drops boards, and then the tallies that no board needs. It works when Redis is full. */
export function dropBoards(lane: Lane, names: readonly string[]): Promise<unknown> {
  return lane.exclusive(() => {
    const boards = names.map((name) => dropBoard(lane, name));
    const needed = neededTallies(lane);
    const unused = [...lane.tallies.values()].filter(({ name }) => !needed.has(name));
    return lane.store.changeEvenIfFull([...boards, ...unused.map((tally) => lane.drop(tally))]);
  });
}
