import type { ModelCatalogue } from '../catalogue.ts';
import type { Fact, Signal } from '../types.ts';
import { type Arrival, factOf, inTimeOrder, LIVE } from './arrival.ts';
import type { ModelExclusion } from './exclusion.ts';
import { ModelSales } from './sales.ts';
import { addTo } from './sums.ts';

/** Counts events one after another, under one catalogue and one set of exclusions. */
export class Replay {
  readonly sales: ModelSales;
  /** For each identity, the sources that have brought it. */
  readonly #sources = new Map<string | undefined, string[]>();
  readonly #visits = new Set<string>();
  readonly #settled: Fact[] = [];
  readonly #votes = new Map<string, [Arrival, productId: string]>();

  constructor(
    private readonly catalogue: ModelCatalogue,
    private readonly exclusions: ModelExclusion[],
  ) {
    this.sales = new ModelSales(catalogue);
  }

  /** What counts of an event: nothing if it is a copy, and otherwise what the exclusions leave. */
  admit(arrival: Arrival): Arrival | undefined {
    let spared = this.#sources.has(arrival.identity) ? undefined : arrival;
    for (const exclusion of this.exclusions) spared &&= exclusion.spare(spared);
    return spared;
  }

  /** Whether no undo can make this copy count: live traffic or its own import has brought it before. */
  isSpare({ identity, source }: Arrival): boolean {
    return this.#sources.get(identity)?.some((each) => each === LIVE || each === source) ?? false;
  }

  /** Later events with its identity are copies. */
  remember({ identity, source, isRemembered }: Arrival): void {
    if (isRemembered) addTo(this.#sources, identity, source);
  }

  count(arrival: Arrival): void {
    const event = this.admit(arrival);
    if (event?.type === 'order') this.sales.order(event);
    else if (event?.type === 'cancel') this.sales.cancel(event);
    else if (event) {
      const { type, parts, hour, day } = event;
      const productId = this.catalogue.productOf(parts[0]?.sku ?? '');
      if (type === 'like' || type === 'unlike') this.#vote(event, productId);
      else this.#visit(event, productId, type === 'view' ? 'views' : 'carts', hour);
      if (type === 'view') this.#visit(event, productId, 'viewers', day);
    }
  }

  facts(): Fact[] {
    const likes = [...this.#votes.values()].filter(([{ type }]) => type === 'like');
    return this.#settled.concat(
      likes.map(([like, productId]) => factOf(like, productId, 'likes', 1000)),
      this.sales.facts(),
    );
  }

  #visit(event: Arrival, productId: string, signal: Signal, period: string): void {
    if (event.shopper !== undefined) {
      const visit = [event.shopper, productId, signal, period].join('\n');
      if (this.#visits.has(visit)) return;
      this.#visits.add(visit);
    }
    this.#settled.push(factOf(event, productId, signal, 1000));
  }

  #vote(event: Arrival, productId: string): void {
    const key = `${event.shopper}\n${productId}`;
    const [standing = event] = this.#votes.get(key) ?? [];
    const isUnlike = ({ type }: Arrival) => Number(type === 'unlike');
    if (event.shopper === undefined)
      this.#settled.push(factOf(event, productId, 'likes', isUnlike(event) ? -1000 : 1000));
    else if (
      (event.atMs - standing.atMs || isUnlike(event) - isUnlike(standing) || inTimeOrder(event, standing)) >=
      0
    )
      this.#votes.set(key, [event, productId]);
  }
}
