import { type CatalogueMirror, type Head, type Ledger, readHead } from '@bestboard/ledger';
import type { Pipeline } from '@bestboard/ranking';
import type { Lane } from '../lane/lane.ts';
import type { Products } from '../sums/products.ts';
import { followLog } from './follow-log.ts';

const SHORTEST_PAUSE_MS = 100;
/** Boards change much the same for more events, so the more work a round is, the fewer there are. */
const PERIOD_PER_WORK = 10;
const LONGEST_PERIOD_MS = 1200;
/** With no events, lanes still take a step this often: that is how a wiped or rolled-back Redis is noticed. */
const IDLE_STEP_EVERY_MS = 1000;

/** Brings a pipeline's lanes to the head of the log, round after round. */
export class Follower {
  readonly #pipeline: Pipeline;
  readonly #ledger: Ledger;
  readonly #catalogue: CatalogueMirror;
  readonly #products: Products;
  #head: Head | undefined;
  #idleStepAtMs = 0;
  #roundMs = 0;
  #workMs = 0;

  constructor(pipeline: Pipeline, ledger: Ledger, catalogue: CatalogueMirror, products: Products) {
    this.#pipeline = pipeline;
    this.#ledger = ledger;
    this.#catalogue = catalogue;
    this.#products = products;
  }

  /** As last read. Products and their listings are known up to it. */
  get head(): Head | undefined {
    return this.#head;
  }

  get pauseMs(): number {
    const periodMs = Math.min(PERIOD_PER_WORK * this.#workMs, LONGEST_PERIOD_MS);
    return Math.max(SHORTEST_PAUSE_MS, periodMs - this.#roundMs);
  }

  noteWork(ms: number): void {
    this.#workMs += ms;
  }

  forgetHead(): void {
    this.#head = undefined;
  }

  async readHead(openLanes: () => readonly Lane[]): Promise<Head> {
    const head = await readHead(this.#ledger.db);
    if (head.seq !== this.#head?.seq || head.token !== this.#head.token) {
      await this.#catalogue.sync(head.catalogueSeq);
      const relisted = await this.#products.catchUp();
      for (const lane of openLanes()) lane.noteRelisted(relisted);
    }
    this.#head = head;
    return head;
  }

  async advance(lanes: readonly Lane[], head: Head): Promise<void> {
    const startedMs = performance.now();
    this.#workMs = 0;
    const idleStepIsDue = startedMs >= this.#idleStepAtMs;
    if (idleStepIsDue) this.#idleStepAtMs = startedMs + IDLE_STEP_EVERY_MS;
    const due = lanes.filter(({ cursor }) => idleStepIsDue || cursor.seq !== head.seq);
    await followLog(this.#ledger, this.#pipeline, due, head);
    this.#roundMs = performance.now() - startedMs;
  }
}
