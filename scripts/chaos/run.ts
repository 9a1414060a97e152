import { setTimeout as delay } from 'node:timers/promises';
import {
  Dice,
  firstProducts,
  listingChange,
  mayBeRefused,
  type Product,
  productIdOf,
  profileOf,
  type SentEvent,
} from '@bestboard/testkit';
import pLimit from 'p-limit';
import { checkBoards, FRONT_PAGE, MAIN_BOARDS, narrowerBoards, WHOLE_PAGE } from './boards.ts';
import { FAULTS, type FaultName, OPENINGS, RECOUNTING_FAULTS } from './faults/faults.ts';
import { keepSnapshot } from './faults/redis.ts';
import { Violation, waitUntil } from './patience.ts';
import { PRODUCTS, SHOPPERS, Shop } from './shop.ts';
import type { Stack } from './stack.ts';
import { browse, type Reads, stillEvents, stillProducts } from './storefront.ts';

const BATCHES_PER_SECOND = 20;
const SLOWER_BY_MS = 200;
const REGULARS_EVENTS_PER_FAULT = 80;
const RESENT_PER_REQUEST = 5000;

export interface RunOptions {
  seed: number;
  /** The least number of events sent around each fault. A trickle goes on until the fault is over. */
  eventsPerFault: number;
  eventsPerSecond: number;
}

export interface FaultReport extends Reads {
  events: number;
  httpSeconds: number;
  kafkaSeconds: number;
}

/** One shop under fire, and the model of what it should show. */
export class FaultRun {
  readonly #dice: Dice;
  readonly #shop: Shop;
  readonly #acknowledged: SentEvent[] = [];
  #probeCount = 0;

  constructor(
    private readonly stack: Stack,
    private readonly options: RunOptions,
  ) {
    this.#dice = new Dice(options.seed);
    this.#shop = new Shop(stack, options.seed);
  }

  async prepare(): Promise<void> {
    const profiles = Array.from({ length: SHOPPERS / 4 }, (_, index) =>
      profileOf(this.#dice, `u${index * 4}`, Date.now()),
    );
    await this.#shop.tell({ kind: 'profiles', profiles });
    await this.#putProducts([...firstProducts(this.#dice, PRODUCTS), ...stillProducts]);
    await this.#shop.send('http', stillEvents(Date.now()));
    await this.#shop.importFile();
    await Promise.all([this.#timeToShow('http'), this.#timeToShow('kafka')]);
    await this.#shop.check();
    await keepSnapshot(this.stack);
  }

  #putProducts(products: Product[]): Promise<void> {
    return this.#shop.tell({ kind: 'products', products });
  }

  /** Seconds until a new product's first view shows on a public board that is not stale. */
  async #timeToShow(route: 'http' | 'kafka'): Promise<number> {
    const startMs = performance.now();
    const productId = `probe-${this.#probeCount++}`;
    await this.#putProducts([{ productId, categories: ['probes'] }]);
    await this.#shop.send(route, [
      { eventId: productId, type: 'view', productId, userId: productId, occurredAt: Date.now() },
    ]);
    await waitUntil(`an event sent by ${route} shows`, async () => {
      const { list, stale } = await this.#shop.client.read({ ...FRONT_PAGE, category: ['probes'] }, 100);
      return !stale && list.some((entry) => entry.productId === productId);
    });
    return (performance.now() - startMs) / 1000;
  }

  /** Sends at a steady rate, by both routes, whether or not earlier batches are acknowledged. Gives the count. */
  async #sendTraffic(isRacing: boolean, isFaultOver: () => boolean): Promise<number> {
    const { eventsPerFault, eventsPerSecond } = this.options;
    const { traffic } = this.#shop;
    const batchSize = Math.ceil(eventsPerSecond / BATCHES_PER_SECOND);
    const limits = { http: pLimit(4), kafka: pLimit(2) };
    const sending: Promise<void>[] = [];
    const send = async (route: 'http' | 'kafka', events: SentEvent[]) => {
      const taken = await this.#shop.send(route, events);
      this.#acknowledged.push(...taken.filter((event) => !(isRacing && mayBeRefused(event))));
    };
    let count = 0;
    traffic.startRound({ isRacing });
    for (
      let dueMs = performance.now();
      count < eventsPerFault || !isFaultOver();
      dueMs += 1000 / BATCHES_PER_SECOND
    ) {
      const route = sending.length % 2 ? 'kafka' : 'http';
      const events = traffic.more(batchSize, Date.now());
      sending.push(limits[route](() => send(route, events)));
      // It is awaited below; until then a failure must not count as unhandled.
      sending.at(-1)?.catch(() => {});
      count += events.length;
      // Past its share the traffic thins out, so that a machine too slow for the rate still catches up.
      if (count >= eventsPerFault) dueMs += SLOWER_BY_MS;
      await delay(Math.max(0, dueMs - performance.now()));
    }
    await Promise.all(sending);
    return count;
  }

  /** One event a request, so that trying one again cannot change their order. */
  async #hearRegulars(isRacing: boolean, isFaultOver: () => boolean): Promise<void> {
    const { eventsPerFault, eventsPerSecond } = this.options;
    for (let count = 0; count < REGULARS_EVENTS_PER_FAULT && !isFaultOver(); count++) {
      await this.#shop.tell(this.#shop.regulars.delivery(1, Date.now(), { isRacing }));
      await delay((500 * eventsPerFault) / eventsPerSecond / REGULARS_EVENTS_PER_FAULT);
    }
  }

  /** Strikes in the midst of traffic, times the recovery, and checks the boards before another fault can mend them. */
  async suffer(name: FaultName): Promise<FaultReport> {
    const { eventsPerFault, eventsPerSecond, seed } = this.options;
    const shop = this.#shop;
    await OPENINGS[name]?.(this.stack, shop);

    const reads = { fresh: 0, stale: 0, failed: 0 };
    const faultOver = new AbortController();
    const [isRacing, isOver] = [RECOUNTING_FAULTS.includes(name), () => faultOver.signal.aborted];
    const strike = async () => {
      await delay((1000 * eventsPerFault * (0.15 + 0.2 * this.#dice.fraction())) / eventsPerSecond);
      const changes = [...new Set(Array.from({ length: 10 }, () => this.#dice.below(PRODUCTS)))];
      const moving = this.#putProducts(changes.map((index) => listingChange(this.#dice, productIdOf(index))));
      const recover = async () => {
        const restore = await FAULTS[name](this.stack, new Dice(seed), shop);
        const seconds = await Promise.all([this.#timeToShow('http'), this.#timeToShow('kafka')]);
        await restore?.();
        return seconds;
      };
      const [seconds] = await Promise.all([recover(), moving]);
      return seconds;
    };
    const [[httpSeconds, kafkaSeconds], events] = await Promise.all([
      strike().finally(() => faultOver.abort()),
      this.#sendTraffic(isRacing, isOver),
      this.#hearRegulars(isRacing, isOver),
      browse(shop.client, shop.browsed, reads, faultOver.signal),
    ]);
    await this.stack.broker.drained();
    shop.catchUp();
    // A further recount could hide what went wrong in the fault's own.
    if (!isRacing) await shop.revise(this.#dice);
    await this.#shop.check();
    return { events, httpSeconds, kafkaSeconds, ...reads };
  }

  /** The last checks. Gives the number of whole boards that were compared. */
  async conclude({ isThorough }: { isThorough: boolean }): Promise<number> {
    const { client, model } = this.#shop;
    const boards = [...MAIN_BOARDS, ...(isThorough ? narrowerBoards() : [])];
    await checkBoards(
      client,
      model,
      boards.map((query) => [query, WHOLE_PAGE]),
    );

    for (let from = 0; from < this.#acknowledged.length; from += RESENT_PER_REQUEST) {
      const { accepted } = await client.send(this.#acknowledged.slice(from, from + RESENT_PER_REQUEST));
      if (accepted > 0)
        throw new Violation(`${accepted} acknowledged events were taken as new when sent again`);
    }
    await this.#shop
      .command('verify')
      .catch(({ stdout, stderr }) => Promise.reject(new Violation(`verify failed: ${stdout}${stderr}`)));
    return boards.length;
  }
}
