import {
  addAmount,
  type Counter,
  type Exact,
  getOrAdd,
  type Placement,
  type Signal,
  type Sums,
  storedPerUnit,
} from '@bestboard/ranking';

/** Changes to the signals and to the number of events that count, in the units that people use. */
export type TallySums = Partial<Record<Signal | 'events', number>>;

function inUnits(sums: Sums<Signal | 'events'>): TallySums {
  const scaled = [...sums].map(([name, sum]) => [
    name,
    Number(sum) / (name === 'events' ? 1 : storedPerUnit(name)),
  ]);
  return Object.fromEntries(scaled.filter(([, sum]) => sum !== 0));
}

/** Adds up what a recount changes, and passes it on. */
export class Tally implements Counter {
  readonly #next: Counter | undefined;
  readonly #all: Sums<Signal | 'events'> = new Map();
  readonly #byProduct = new Map<string, Sums<Signal | 'events'>>();

  constructor(next?: Counter) {
    this.#next = next;
  }

  #note(name: Signal | 'events', productId: string, amount: Exact): void {
    addAmount(this.#all, name, amount);
    if (productId !== '')
      addAmount(
        getOrAdd(this.#byProduct, productId, () => new Map()),
        name,
        amount,
      );
  }

  add(signal: Signal, placement: Placement, amount: Exact): void {
    this.#next?.add(signal, placement, amount);
    this.#note(signal, placement.productId, amount);
  }

  addEvent({ productId }: Placement, sign: 1 | -1): void {
    this.#note('events', productId, sign);
  }

  sums(): TallySums {
    return inUnits(this.#all);
  }

  sumsByProduct(): [productId: string, TallySums][] {
    return [...this.#byProduct].map(([productId, sums]) => [productId, inUnits(sums)]);
  }
}
