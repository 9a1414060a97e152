import { getOrAdd, sumOf } from '../collections.ts';
import { SIGNALS, type Signal } from '../signals.ts';
import { type Crowd, drawOf, type Profile } from './crowd.ts';
import { Group, type Habits } from './group.ts';
import type { Ratio } from './surprise.ts';
import { TRAIT } from './traits.ts';

/** Like is compared with like: a guest is new far more often than a user, and a buyer looks round more than a viewer. */
export interface Segment {
  /** Both, if there is none. */
  kind?: Profile['kind'];
  onlyKeen: boolean;
}

export const isIn = ({ kind, onlyKeen }: Segment, shopper: Profile) =>
  (!kind || shopper.kind === kind) && (!onlyKeen || (shopper.manner & TRAIT.keen) !== 0);

/** No product, and so no ring, has more say than this in what is usual. */
const WITNESSES_PER_PRODUCT = 50;
export const MIN_WITNESSES = 10;
/** With fewer, a second ring could be all that the first is compared with. */
const MIN_PRODUCTS_OF_KIND = 5;

interface Peak {
  productId: string;
  amount: number;
}

/** What is usual in a shop. Every answer leaves out the product that is being judged. */
export class Usual {
  readonly #witnesses = new Map<string, Profile[]>();
  readonly #segments = new Map<string, { group: Group; productCount: number }>();
  /** The lowest first. */
  readonly #peaks = new Map<Signal, Peak[]>();
  readonly #cancels = new Map<string, Ratio>();

  learnFrom({ productId, shoppers, orders, soonCancelled }: Crowd): void {
    const drawn = shoppers.toSorted((a, b) => drawOf(a.key) - drawOf(b.key));
    this.#witnesses.set(productId, drawn.slice(0, WITNESSES_PER_PRODUCT));
    const say = Math.min(1, WITNESSES_PER_PRODUCT / orders);
    if (orders > 0) this.#cancels.set(productId, { hits: soonCancelled * say, of: orders * say });
    for (const signal of SIGNALS) {
      const amount = shoppers.reduce((most, { amounts }) => Math.max(most, amounts[signal] ?? 0), 0);
      if (amount === 0) continue;
      const peaks = getOrAdd(this.#peaks, signal, () => []);
      peaks.splice(peaks.findLastIndex((peak) => peak.amount <= amount) + 1, 0, { productId, amount });
    }
  }

  /** Every product is compared with at least this many shoppers of others. */
  get witnessCount(): number {
    const counts = [...this.#witnesses.values()].map((own) => own.length);
    return sumOf(counts, Number) - Math.max(0, ...counts);
  }

  /** Such shoppers on other products, or those of both kinds if that kind is rare. Nothing if they are too few. */
  habitsBeside(productId: string, segment: Segment): Habits | undefined {
    const members = (shoppers: readonly Profile[] = []) => shoppers.filter((each) => isIn(segment, each));
    const { group, productCount } = getOrAdd(this.#segments, `${segment.kind} ${segment.onlyKeen}`, () => {
      const byProduct = [...this.#witnesses.values()].map(members).filter((own) => own.length > 0);
      return { group: new Group(byProduct.flat()), productCount: byProduct.length };
    });
    const others = group.without(new Group(members(this.#witnesses.get(productId))));
    if (others.size >= MIN_WITNESSES && (!segment.kind || productCount > MIN_PRODUCTS_OF_KIND)) return others;
    return segment.kind && this.habitsBeside(productId, { onlyKeen: segment.onlyKeen });
  }

  /** The most of a signal that one shopper gave, on about nine in ten of the other products that have any. */
  peakBeside(productId: string, signal: Signal): { amount: number; products: Ratio } | undefined {
    const others = this.#peaks.get(signal)?.filter((peak) => peak.productId !== productId) ?? [];
    const amount = others[Math.floor(0.9 * (others.length - 1))]?.amount;
    if (amount === undefined) return undefined;
    return {
      amount,
      products: { hits: others.findLastIndex((peak) => peak.amount === amount) + 1, of: others.length },
    };
  }

  /** Orders that were soon cancelled. */
  cancelsBeside(productId: string): Ratio {
    const others = [...this.#cancels].flatMap(([id, ratio]) => (id === productId ? [] : [ratio]));
    return { hits: sumOf(others, ({ hits }) => hits), of: sumOf(others, ({ of }) => of) };
  }
}
