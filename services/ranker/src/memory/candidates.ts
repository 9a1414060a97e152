import type { Lane } from '../lane/lane.ts';

/** A board that might leave Redis, or only the time of one's last read. */
export interface Candidate {
  lane: Lane;
  name: string;
  idleSeconds: number;
}

export async function candidatesIn(lanes: readonly Lane[]): Promise<Candidate[]> {
  const inLane = async (lane: Lane) => {
    // Taken first, or a board that is asked for meanwhile would pass for one that was never read.
    const { names } = lane.boards;
    const idle = await lane.store.idleSeconds();
    return [...new Set([...names, ...idle.keys()])].map((name) => ({
      lane,
      name,
      idleSeconds: idle.get(name) ?? Number.MAX_SAFE_INTEGER,
    }));
  };
  return (await Promise.all(lanes.map(inLane))).flat();
}

/** It works when Redis is full. */
export const dropBoards = (lane: Lane, names: readonly string[]) =>
  lane.exclusive(() => lane.boards.drop(names));
