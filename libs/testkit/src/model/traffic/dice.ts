import { randomLcg } from 'd3-random';

/** Seeded choices. */
export class Dice {
  readonly fraction: () => number;

  constructor(seed: number) {
    // Neighbouring seeds would otherwise start alike.
    this.fraction = randomLcg(Math.imul(seed, 0x9e3779b1) >>> 0);
  }

  below(count: number): number {
    return Math.floor(this.fraction() * count);
  }

  chance(share: number): boolean {
    return this.fraction() < share;
  }

  pick<Value>(values: readonly Value[]): Value {
    return values[this.below(values.length)] as Value;
  }

  shuffled<Value>(values: readonly Value[]): Value[] {
    return values
      .map((value) => ({ value, order: this.fraction() }))
      .sort((a, b) => a.order - b.order)
      .map(({ value }) => value);
  }
}
