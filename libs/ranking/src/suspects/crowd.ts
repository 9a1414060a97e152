import { getOrAdd } from '../collections.ts';
import type { Signal } from '../signals.ts';

/** One known shopper's part in one product's score. */
export interface Backer {
  /** The number that stands in for the shopper's id. */
  key: number;
  points: number;
  /** Of the weighted signals, before carry-over and decay. */
  amounts: Partial<Record<Signal, number>>;
  /** When they first added to it in this window. */
  arrivedAtMs: number;
  soonCancelled: number;
}

/** A backer, with what the rest of the shop's history says about them. */
export interface Profile extends Backer {
  id: string;
  kind: 'user' | 'session';
  /** As `mannerOf` gives it. */
  manner: number;
}

/** The known shoppers behind one product's score. */
export interface Crowd {
  productId: string;
  /** All of the score, whoever made it. */
  points: number;
  /** All of them, or a fair sample. */
  shoppers: Profile[];
  /** The chance that a shopper is among `shoppers`: 1 unless it is a sample. */
  sampledShare: number;
  /** Of all its known shoppers, in the sample or not. The first includes the second. */
  orders: number;
  soonCancelled: number;
}

const LOTS = 256;
/** Twelve times what a lot holds when no shopper stands out. */
const HEAVY_LOT_SHARE = 0.05;

/** A shopper's place from 0 up to 1 in a draw that is the same for every product. Keys themselves follow arrival. */
export function drawOf(key: number): number {
  let bits = Math.imul(key ^ (key >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** Gathers a product's backers in bounded memory: when they grow too many, only those drawn first stay. */
export class BackerSample {
  readonly backers = new Map<number, Backer>();
  sampledShare = 1;
  orders = 0;
  soonCancelled = 0;
  readonly #most: number;
  /** Every backer's points, summed by their draw. */
  readonly #lots = new Float64Array(LOTS);

  constructor(most: number) {
    this.#most = most;
  }

  #find(key: number, atMs: number): Backer | undefined {
    const draw = drawOf(key);
    while (this.backers.size >= this.#most && draw < this.sampledShare && !this.backers.has(key)) {
      this.sampledShare *= 0.75;
      for (const kept of this.backers.keys())
        if (drawOf(kept) >= this.sampledShare) this.backers.delete(kept);
    }
    if (draw >= this.sampledShare) return undefined;
    const make = () => ({ key, points: 0, amounts: {}, arrivedAtMs: atMs, soonCancelled: 0 });
    const backer = getOrAdd<number, Backer>(this.backers, key, make);
    backer.arrivedAtMs = Math.min(backer.arrivedAtMs, atMs);
    return backer;
  }

  add(key: number, atMs: number, signal: Signal, amount: number, points: number): void {
    const lot = Math.floor(drawOf(key) * LOTS);
    this.#lots[lot] = (this.#lots[lot] as number) + points;
    const backer = this.#find(key, atMs);
    if (!backer) return;
    backer.points += points;
    backer.amounts[signal] = (backer.amounts[signal] ?? 0) + amount;
  }

  addSoonCancelled(key: number, orderedAtMs: number): void {
    this.orders++;
    this.soonCancelled++;
    const backer = this.#find(key, orderedAtMs);
    if (backer) backer.soonCancelled++;
  }

  /** Whether one shopper, whom the sample may lack, could have made a good part of these points. */
  mayHideOneWhoMade(points: number): boolean {
    return this.sampledShare < 1 && Math.max(...this.#lots) >= HEAVY_LOT_SHARE * points;
  }
}
