import type { ModelCatalogue } from '../catalogue.ts';
import type { Fact, Product, Route, Step, StepOf, Verdict } from '../types.ts';
import type { WallClock } from '../wall-clock.ts';
import { type Arrival, type Delivered, isBeyondValuing, LIVE, ModelDoor } from './arrival.ts';
import { isSameLine } from './entries.ts';
import { ModelExclusion } from './exclusion.ts';
import { eventsOfFile } from './file.ts';
import { Replay } from './replay.ts';
import { ModelShoppers } from './shoppers.ts';

/**
 * Keeps every event in its order of arrival, and never forgets an id. It takes nothing back: after an undo, an
 * exclusion, a lifting or a variant's listing it counts them all again from the first.
 */
export class ModelCounting {
  readonly #shoppers = new ModelShoppers();
  readonly #door: ModelDoor;
  readonly #exclusions = new Map<string, ModelExclusion>();
  /** By their turns. */
  readonly #arrivals = new Map<number, Arrival>();
  #replay: Replay | undefined;

  constructor(
    clock: WallClock,
    private readonly catalogue: ModelCatalogue,
  ) {
    this.#door = new ModelDoor(clock, catalogue, this.#shoppers);
  }

  /** Gives a verdict for each event that the step sends. */
  apply(step: Step, nowMs: number): Verdict[] {
    if (step.kind === 'send') return this.#take(step.events, step.route, LIVE, nowMs);
    if (step.kind === 'import') this.#take(eventsOfFile(step.rows, nowMs), 'file', step.name, nowMs);
    else if (step.kind === 'products') this.#putProducts(step.products);
    else if (step.kind === 'profiles') this.#shoppers.putProfiles(step.profiles);
    else if (step.kind === 'erase') this.#shoppers.erase(step.id, (id) => this.#isExcluded(id));
    else this.#changePast(step);
    return [];
  }

  facts(): Fact[] {
    return this.#replayed().facts();
  }

  #changePast(step: StepOf<'exclude' | 'lift' | 'undo'>): void {
    this.#replay = undefined;
    if (step.kind === 'exclude') {
      this.#exclusions.set(
        step.name,
        new ModelExclusion(step.terms, this.catalogue, this.#shoppers.forgotten()),
      );
    } else if (step.kind === 'lift') {
      this.#exclusions.delete(step.name);
      this.#shoppers.dropHashes((id) => this.#isExcluded(id));
    } else {
      for (const { source, turn } of this.#arrivals.values())
        if (source === step.name) this.#arrivals.delete(turn);
    }
  }

  #isExcluded(id: string): boolean {
    return [...this.#exclusions.values()].some((exclusion) => exclusion.ids.has(id));
  }

  #putProducts(products: Product[]): void {
    const isNew = (id: string) => this.catalogue.productOf(id) === id;
    if (products.some(({ variantIds }) => variantIds?.some(isNew))) this.#replay = undefined;
    this.catalogue.put(products);
  }

  /** A cancel with no order may be matched by a later event of its batch, so verdicts come last. */
  #take(events: Delivered[], route: Route, source: string, nowMs: number): Verdict[] {
    const kept = events.map((event) => this.#keep(this.#door.receive(event, route, source, nowMs)));
    return kept.map((each) => {
      if (typeof each === 'string') return each;
      return this.#arrivals.has(each.turn) && !this.#isRefused(each) ? 'taken' : 'rejected';
    });
  }

  #isRefused(arrival: Arrival): boolean {
    return this.#replayed()
      .sales.refusedBeside(arrival)
      .some(({ turn }) => turn === arrival.turn);
  }

  /** Whether an order, excluded or not, has stated the line that this cancel names. */
  #hasLineFor({ orderKey, parts: [part] }: Arrival): boolean {
    const productId = this.catalogue.productOf(part?.sku ?? '');
    return [...this.#arrivals.values()]
      .flatMap((each) => (each.type === 'order' && each.orderKey === orderKey ? each.parts : []))
      .some(
        ({ sku }) =>
          this.catalogue.productOf(sku) === productId && isSameLine(productId, sku, part?.sku ?? ''),
      );
  }

  #keep(received: Arrival | Verdict): Arrival | Verdict {
    if (typeof received === 'string') return received;
    const replay = this.#replayed();
    if (replay.isSpare(received)) return 'taken';
    this.#shoppers.seeTogether(received.people);
    const arrival =
      received.isCredit && !this.#hasLineFor(received) ? { ...received, orderId: undefined } : received;
    const admitted = replay.admit(arrival);
    if (isBeyondValuing(arrival)) return 'rejected';
    if (admitted?.type === 'order' && replay.sales.lacksPrice(admitted)) return 'rejected';

    for (const { turn } of replay.sales.replaceWith(arrival)) this.#arrivals.delete(turn);
    replay.count(arrival);
    arrival.isRemembered = arrival.identity !== undefined && !this.#isRefused(arrival);
    this.#arrivals.set(arrival.turn, arrival);
    replay.remember(arrival);
    return arrival;
  }

  #replayed(): Replay {
    if (this.#replay) return this.#replay;
    this.#replay = new Replay(this.catalogue, [...this.#exclusions.values()]);
    for (const arrival of this.#arrivals.values()) {
      this.#replay.count(arrival);
      this.#replay.remember(arrival);
    }
    return this.#replay;
  }
}
