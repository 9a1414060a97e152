import type { BucketRecord } from '@bestboard/boards';
import { groupBy, PERIODS } from '@bestboard/ranking';
import PQueue from 'p-queue';
import type { Tally } from '../boards/tally.ts';
import type { Lane } from '../lane/lane.ts';
import { bucketsAreInOrder, makeBuckets } from '../lane/make-buckets.ts';
import { makeTallies } from '../lane/make-tallies.ts';
import type { Admission } from '../memory/admission.ts';

const MAX_TALLIES_PER_JOB = 6;

/** Live windows before past ones, and short before long: they are read most and made soonest. */
function priorityOf({ spec, boards }: Tally): number {
  const { period, startWallMs } = spec.tally.window;
  // Inherited boards serve meanwhile. In the order of their lanes, one lane after another is level again.
  if (boards.every(({ state }) => state === 'inherited')) return -PERIODS.length;
  return -PERIODS.indexOf(period) - (startWallMs === undefined ? 0 : PERIODS.length + 1);
}

/** A period's algorithms and its previous window read nearly the same totals, so they are made together. */
const jobNameOf = ({ spec: { tally }, scores }: Tally) =>
  `${scores ? 'move' : 'make'} ${tally.window.period} ${tally.window.startWallMs}`;

/** Decides what each lane lacks, and makes it at a pace that leaves room for new events. */
export class Assembly {
  /** Someone is waiting for these. */
  readonly #cold = new PQueue({ concurrency: 3 });
  /** The old windows serve meanwhile. With two, PostgreSQL or Redis works on one while this process has the other. */
  readonly #background = new PQueue({ concurrency: 2 });
  /** Cuts need Redis alone, so they go on while PostgreSQL is down. */
  readonly #cuts = new PQueue({ concurrency: 4 });
  /** Each lane's jobs that are queued or running, by name. */
  readonly #jobs = new WeakMap<Lane, Set<string>>();
  readonly #admission: Admission;
  readonly #onDone: (lane: Lane) => void;
  readonly #onFailure: (error: unknown) => void;

  constructor(admission: Admission, onFailure: (error: unknown) => void, onDone: (lane: Lane) => void) {
    this.#admission = admission;
    this.#onDone = onDone;
    this.#onFailure = onFailure;
  }

  #enqueue(queue: PQueue, lane: Lane, name: string, priority: number, job: () => Promise<unknown>): void {
    const jobs = this.#jobs.get(lane) ?? new Set();
    if (jobs.has(name)) return;
    this.#jobs.set(lane, jobs.add(name));
    queue
      .add(async () => !lane.isClosed && job(), { priority })
      .finally(() => jobs.delete(name))
      .then(() => this.#onDone(lane), this.#onFailure);
  }

  planBoards(lane: Lane, generation: number, isFull: boolean): void {
    for (const board of lane.boards.where(({ state }) => state === 'lacksRoom'))
      this.#enqueue(this.#cold, lane, board.name, 1, () => this.#admission.makeBoard(lane, board));
    // A full Redis could not take the boards.
    if (isFull) return;
    if (lane.boards.where((board, { scores }) => board.needsCut && scores !== undefined).length > 0)
      this.#enqueue(this.#cuts, lane, 'cut', 0, () => lane.exclusive(() => lane.boards.cut()));

    const { calendar, clock } = lane.tools.ledger;
    const due = () =>
      groupBy(
        lane.boards.tallies.filter((tally) => tally.isDue(calendar, clock(), generation)),
        jobNameOf,
      );
    for (const [name, tallies] of due()) {
      const queue = tallies[0]?.scores ? this.#background : this.#cold;
      this.#enqueue(queue, lane, name, Math.max(...tallies.map(priorityOf)), () =>
        makeTallies(lane, (due().get(name) ?? []).slice(0, MAX_TALLIES_PER_JOB), generation),
      );
    }
  }

  planBuckets(lane: Lane, buckets: readonly BucketRecord[], generation: number): void {
    if (!bucketsAreInOrder(lane, buckets, generation))
      this.#enqueue(this.#background, lane, 'buckets', 1, () => makeBuckets(lane, buckets, generation));
  }

  /** Resolves when the running jobs have ended. Close the lanes first, and the queued ones do nothing. */
  async drain(): Promise<void> {
    await Promise.all([this.#cold, this.#background, this.#cuts].map((queue) => queue.onIdle()));
  }
}
