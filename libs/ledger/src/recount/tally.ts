import {
  addAmount,
  type Counter,
  type Exact,
  getOrAdd,
  type Placement,
  SIGNALS,
  type Signal,
  type Sums,
  storedPerUnit,
} from '@bestboard/ranking';

/**
 * Sales that an exclusion leaves otherwise than was meant. Of a `revived` one more is left than before. An
 * `unnamed` one has lost its shopper's statement, and stands by one that names nobody.
 */
export type Surprise = 'revivedSales' | 'unnamedSales';
type Name = Signal | 'events' | Surprise;

const isSignal = (name: Name): name is Signal => SIGNALS.includes(name as Signal);

/** Changes to the signals and to the number of events that count, in the units that people use. */
export type TallySums = Partial<Record<Name, number>>;

function inUnits(sums: Sums<Name>): TallySums {
  const scaled = [...sums].map(([name, sum]) => [
    name,
    Number(sum) / (isSignal(name) ? storedPerUnit(name) : 1),
  ]);
  return Object.fromEntries(scaled.filter(([, sum]) => sum !== 0));
}

/** Adds up what a recount changes, and passes it on. */
export class Tally implements Counter {
  readonly #next: Counter | undefined;
  readonly #all: Sums<Name> = new Map();
  readonly #byProduct = new Map<string, Sums<Name>>();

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

  addSurprise(name: Surprise): void {
    addAmount(this.#all, name, 1);
  }

  sums(): TallySums {
    return inUnits(this.#all);
  }

  sumsByProduct(): [productId: string, TallySums][] {
    return [...this.#byProduct].map(([productId, sums]) => [productId, inUnits(sums)]);
  }
}
