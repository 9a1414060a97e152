import { execFile } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import {
  Dice,
  firstProducts,
  listingChange,
  MODEL_RANKINGS,
  type Product,
  productIdOf,
  profileOf,
  type Query,
  randomQuery,
  type SentEvent,
  ShopModel,
  Traffic,
} from '@bestboard/testkit';
import pLimit from 'p-limit';
import { checkBoards, FRONT_PAGE, MAIN_BOARDS, monthBoards, narrowerBoards, WHOLE_PAGE } from './boards.ts';
import { type Client, createClient } from './client.ts';
import { FAULTS, type FaultName, keepSnapshot } from './faults.ts';
import { Violation, waitUntil } from './patience.ts';
import { type Stack, TIME_ZONE } from './stack.ts';
import { browse, type Reads, stillEvents, stillProducts } from './storefront.ts';

const PRODUCTS = 700;
const SHOPPERS = 20_000;
const BROWSED_BOARDS = 12;
const BATCHES_PER_SECOND = 20;
const SLOWER_BY_MS = 200;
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
  readonly #traffic: Traffic;
  readonly #client: Client;
  readonly #model = new ShopModel(TIME_ZONE, MODEL_RANKINGS);
  readonly #browsed: Query[];
  readonly #acknowledged: SentEvent[] = [];
  #probeCount = 0;

  constructor(
    private readonly stack: Stack,
    private readonly options: RunOptions,
  ) {
    this.#dice = new Dice(options.seed);
    this.#traffic = new Traffic(new Dice(-options.seed - 1), {
      products: PRODUCTS,
      shoppers: SHOPPERS,
      knowsClock: false,
    });
    this.#client = createClient(stack);
    this.#browsed = Array.from({ length: BROWSED_BOARDS }, () => ({
      ...randomQuery(this.#dice, this.#model.clock, Date.now()),
      algorithm: undefined,
    }));
  }

  async prepare(): Promise<void> {
    const profiles = Array.from({ length: SHOPPERS / 4 }, (_, index) =>
      profileOf(this.#dice, `u${index * 4}`, Date.now()),
    );
    this.#model.counting.putProfiles(profiles);
    await this.#client.put('/shoppers', profiles);
    await this.#putProducts([...firstProducts(this.#dice, PRODUCTS), ...stillProducts]);
    await this.#send('http', stillEvents(Date.now()));
    await Promise.all([this.#timeToShow('http'), this.#timeToShow('kafka')]);
    await this.#check();
    await keepSnapshot(this.stack);
  }

  async #putProducts(products: Product[]): Promise<void> {
    this.#model.catalogue.put(products);
    await this.#client.put('/products', products);
  }

  /** Sends until acknowledged, and never again: an event lost after that shows as a difference. */
  async #send(route: 'http' | 'kafka', events: SentEvent[]): Promise<void> {
    const nowMs = Date.now();
    this.#acknowledged.push(...events.filter((event) => this.#model.counting.record(event, nowMs)));
    await (route === 'http' ? this.#client.send(events) : this.stack.broker.produce(events));
  }

  /** Seconds until a new product's first view shows on a public board that is not stale. */
  async #timeToShow(route: 'http' | 'kafka'): Promise<number> {
    const startMs = performance.now();
    const productId = `probe-${this.#probeCount++}`;
    await this.#putProducts([{ productId, categories: ['probes'] }]);
    await this.#send(route, [{ eventId: productId, type: 'view', productId, occurredAt: Date.now() }]);
    await waitUntil(`an event sent by ${route} shows`, async () => {
      const { list, stale } = await this.#client.read({ ...FRONT_PAGE, category: ['probes'] }, 100);
      return !stale && list.some((entry) => entry.productId === productId);
    });
    return (performance.now() - startMs) / 1000;
  }

  /** Sends at a steady rate, by both routes, whether or not earlier batches are acknowledged. Gives the count. */
  async #sendTraffic(isFaultOver: () => boolean): Promise<number> {
    const { eventsPerFault, eventsPerSecond } = this.options;
    const batchSize = Math.ceil(eventsPerSecond / BATCHES_PER_SECOND);
    const limits = { http: pLimit(4), kafka: pLimit(2) };
    const sending: Promise<void>[] = [];
    let count = 0;
    this.#traffic.startRound();
    for (
      let dueMs = performance.now();
      count < eventsPerFault || !isFaultOver();
      dueMs += 1000 / BATCHES_PER_SECOND
    ) {
      const route = sending.length % 2 ? 'kafka' : 'http';
      const events = this.#traffic.more(batchSize, Date.now());
      sending.push(limits[route](() => this.#send(route, events)));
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

  /** Strikes in the midst of traffic, times the recovery, and checks the boards before another fault can mend them. */
  async suffer(name: FaultName): Promise<FaultReport> {
    const { eventsPerFault, eventsPerSecond } = this.options;
    const reads = { fresh: 0, stale: 0, failed: 0 };
    const faultOver = new AbortController();
    const strike = async () => {
      await delay((1000 * eventsPerFault * (0.15 + 0.2 * this.#dice.fraction())) / eventsPerSecond);
      const changes = [...new Set(Array.from({ length: 10 }, () => this.#dice.below(PRODUCTS)))];
      const moving = this.#putProducts(changes.map((index) => listingChange(this.#dice, productIdOf(index))));
      const [restore] = await Promise.all([FAULTS[name](this.stack, new Dice(this.options.seed)), moving]);
      const seconds = await Promise.all([this.#timeToShow('http'), this.#timeToShow('kafka')]);
      await restore?.();
      return seconds;
    };
    const [[httpSeconds, kafkaSeconds], events] = await Promise.all([
      strike().finally(() => faultOver.abort()),
      this.#sendTraffic(() => faultOver.signal.aborted),
      browse(this.#client, this.#browsed, reads, faultOver.signal),
    ]);
    await this.stack.broker.drained();
    await this.#check();
    return { events, httpSeconds, kafkaSeconds, ...reads };
  }

  #check(): Promise<void> {
    const whole = [
      ...monthBoards(this.#model),
      ...MAIN_BOARDS.filter(({ algorithm }) => algorithm === 'count' || algorithm === 'revenue'),
    ];
    return checkBoards(this.#client, this.#model, [
      ...whole.map((query): [Query, number] => [query, WHOLE_PAGE]),
      ...this.#browsed.map((query): [Query, number] => [query, 100]),
    ]);
  }

  /** The last checks. Gives the number of whole boards that were compared. */
  async conclude({ isThorough }: { isThorough: boolean }): Promise<number> {
    const boards = [...MAIN_BOARDS, ...(isThorough ? narrowerBoards() : [])];
    await checkBoards(
      this.#client,
      this.#model,
      boards.map((query) => [query, WHOLE_PAGE]),
    );

    for (let from = 0; from < this.#acknowledged.length; from += RESENT_PER_REQUEST) {
      const { accepted } = await this.#client.send(this.#acknowledged.slice(from, from + RESENT_PER_REQUEST));
      if (accepted > 0)
        throw new Violation(`${accepted} acknowledged events were taken as new when sent again`);
    }
    const { bin, environment } = this.stack;
    await promisify(execFile)(process.execPath, [bin, 'verify'], {
      env: { ...process.env, ...environment },
    }).catch(({ stdout, stderr }) => Promise.reject(new Violation(`verify failed: ${stdout}${stderr}`)));
    return boards.length;
  }
}
