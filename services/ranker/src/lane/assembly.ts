import { PERIODS, type TallySpec } from '@bestboard/ranking';
import PQueue from 'p-queue';
import { cutBoards } from '../boards/cut.ts';
import { sourcesOf } from '../boards/source.ts';
import { bucketsAreInOrder, dropBuckets, makeBuckets, type WantedBucket } from '../sums/buckets.ts';
import { assembleTally, isCurrent, neededTallies } from '../sums/tallies.ts';
import type { Lane } from './lane.ts';

/** Live windows before past ones, and short before long: they are read most and made soonest. */
function priorityOf({ window }: TallySpec): number {
  return -PERIODS.indexOf(window.period) - (window.startWallMs === undefined ? 0 : PERIODS.length);
}

/** Decides what each lane lacks, and makes it at a pace that leaves room for new events. */
export class Assembly {
  /** Someone is waiting for these. */
  readonly #cold = new PQueue({ concurrency: 3 });
  /** The old sets serve meanwhile, so midnight's moves go one at a time. */
  readonly #background = new PQueue({ concurrency: 1 });
  /** Cuts need Redis alone, so they go on while PostgreSQL is down. */
  readonly #cuts = new PQueue({ concurrency: 2 });
  readonly #onFailure: (error: unknown) => void;

  constructor(onFailure: (error: unknown) => void) {
    this.#onFailure = onFailure;
  }

  #enqueue(queue: PQueue, lane: Lane, name: string, priority: number, job: () => Promise<unknown>): void {
    if (lane.jobs.has(name)) return;
    lane.jobs.add(name);
    queue
      .add(async () => !lane.closed && job(), { priority })
      .catch(this.#onFailure)
      .finally(() => lane.jobs.delete(name));
  }

  plan(lane: Lane, buckets: readonly WantedBucket[], generation: number): void {
    if (sourcesOf(lane, (board) => board.needsCut).length > 0) {
      this.#enqueue(this.#cuts, lane, 'cut', 0, () => lane.exclusive(() => cutBoards(lane)));
    }
    for (const [name, spec] of neededTallies(lane)) {
      const tally = lane.tallies.get(name);
      if (tally && isCurrent(lane, tally, generation)) continue;
      this.#enqueue(tally ? this.#background : this.#cold, lane, name, priorityOf(spec), async () => {
        if (neededTallies(lane).has(name)) await assembleTally(lane, spec, generation);
      });
    }
    if (bucketsAreInOrder(lane, buckets, generation)) return;
    this.#enqueue(this.#background, lane, 'buckets', 1, async () => {
      await dropBuckets(lane, buckets, generation);
      await makeBuckets(lane, buckets, generation);
    });
  }

  /** Resolves when the running jobs have ended. Close the lanes first, and the queued ones do nothing. */
  async drain(): Promise<void> {
    await Promise.all([this.#cold, this.#background, this.#cuts].map((queue) => queue.onIdle()));
  }
}
