import type { BenchShop, StoppedShop } from '../bench-shop.ts';
import type { Plan } from '../plan.ts';

/** What each part of `bench:operations` works with. */
export interface Bench {
  plan: Plan;
  shop: BenchShop;
  /** Notes a figure, whose name ends in its unit. */
  note(name: string, value: number): void;
  /** Runs `work` and notes how long it took. */
  time(name: string, work: () => Promise<unknown>): Promise<void>;
  /** Stops the server, and starts another as `shop`. */
  restart(...variables: Parameters<StoppedShop['serve']>): Promise<void>;
}

export type Part = (bench: Bench) => Promise<void>;
