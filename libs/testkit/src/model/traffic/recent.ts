import type { SentEvent } from '../types.ts';
import type { Dice } from './dice.ts';

/** A sample of the latest events, to repeat and to follow up. */
export class Recent {
  readonly #events: SentEvent[] = [];

  constructor(
    private readonly dice: Dice,
    private readonly size: number,
  ) {}

  add(event: SentEvent): void {
    const { length } = this.#events;
    this.#events[length < this.size ? length : this.dice.below(length)] = event;
  }

  pick(): SentEvent | undefined {
    return this.dice.pick(this.#events);
  }

  /** Call before a leap of the clock that outlasts the memory of event ids. */
  forget(): void {
    this.#events.length = 0;
  }
}
