import { groupBy, PERIODS, type TallySpec } from '@bestboard/ranking';
import PQueue from 'p-queue';
import { cutBoards, isDueForCut } from '../boards/cut.ts';
import { sourcesOf } from '../boards/source.ts';
import type { Admission } from '../memory/admission.ts';
import { bucketsAreInOrder, dropBuckets, makeBuckets, type WantedBucket } from '../sums/buckets.ts';
import { dueTallies } from '../sums/tallies.ts';
import type { Lane } from './lane.ts';

/** Live windows before past ones, and short before long: they are read most and made soonest. */
function priorityOf({ window }: TallySpec): number {
  return -PERIODS.indexOf(window.period) - (window.startWallMs === undefined ? 0 : PERIODS.length);
}

/** A period's algorithms and its previous window read nearly the same totals, so they are made together. */
const jobNameOf = ({ spec: { window }, isCold }: { spec: TallySpec; isCold: boolean }) =>
  `${isCold} ${window.period} ${window.startWallMs}`;
const MAX_TALLIES_PER_JOB = 6;

/** Decides what each lane lacks, and makes it at a pace that leaves room for new events. */
export class Assembly {
  /** Someone is waiting for these. */
  readonly #cold = new PQueue({ concurrency: 3 });
  /** The old sets serve meanwhile, so midnight's moves go one at a time. */
  readonly #background = new PQueue({ concurrency: 1 });
  /** Cuts need Redis alone, so they go on while PostgreSQL is down. */
  readonly #cuts = new PQueue({ concurrency: 2 });
  readonly #admission: Admission;
  readonly #onProgress: () => void;
  readonly #onFailure: (error: unknown) => void;

  constructor(admission: Admission, onFailure: (error: unknown) => void, onProgress: () => void) {
    this.#admission = admission;
    this.#onProgress = onProgress;
    this.#onFailure = onFailure;
  }

  #enqueue(queue: PQueue, lane: Lane, name: string, priority: number, job: () => Promise<unknown>): void {
    if (lane.jobs.has(name)) return;
    lane.jobs.add(name);
    queue
      .add(async () => !lane.closed && job(), { priority })
      .then(this.#onProgress, this.#onFailure)
      .finally(() => lane.jobs.delete(name));
  }

  plan(lane: Lane, buckets: readonly WantedBucket[], generation: number, isFull: boolean): void {
    if (!isFull && sourcesOf(lane, isDueForCut).length > 0) {
      this.#enqueue(this.#cuts, lane, 'cut', 0, () => lane.exclusive(() => cutBoards(lane)));
    }
    for (const board of lane.boards.values()) {
      if (!board.lacksRoom) continue;
      // Before any further tally, since its own takes room already.
      this.#enqueue(this.#cold, lane, board.name, 1, () => this.#admission.makeBoard(lane, board));
    }
    const due = () => groupBy(dueTallies(lane, generation), jobNameOf);
    for (const [name, [first]] of due()) {
      if (!first) continue;
      this.#enqueue(
        first.isCold ? this.#cold : this.#background,
        lane,
        name,
        priorityOf(first.spec),
        async () => {
          const specs = (due().get(name) ?? []).slice(0, MAX_TALLIES_PER_JOB).map(({ spec }) => spec);
          if (specs.length > 0) await this.#admission.makeTallies(lane, specs, generation);
        },
      );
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
