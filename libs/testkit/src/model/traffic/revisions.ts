import {
  type ExclusionTerms,
  PLACEHOLDERS,
  type Row,
  type SentEvent,
  type Step,
  type StepOf,
  TYPES,
} from '../types.ts';
import { slotOf, type WallClock } from '../wall-clock.ts';
import { withoutSize } from './assortment.ts';
import type { Dice } from './dice.ts';
import type { Recent } from './recent.ts';
import { itemsOf } from './sales.ts';

const isReal = (id: string | undefined): id is string => id !== undefined && !PLACEHOLDERS.includes(id);
const idsOf = (events: SentEvent[]) =>
  events.flatMap(({ userId, sessionId }) => [userId, sessionId]).filter(isReal);

/** The steps that change a shop's past, each aimed at events that were really sent. */
export class Revisions {
  readonly #imports: string[] = [];
  readonly #exclusions = new Map<string, ExclusionTerms>();
  #count = 0;
  /** Whether an excluded shopper may have been erased. */
  #hasErased = false;

  constructor(
    private readonly dice: Dice,
    private readonly clock: WallClock,
    private readonly samples: Recent[],
  ) {}

  import(rows: Row[]): StepOf<'import'> {
    const name = `import ${++this.#count}`;
    this.#imports.push(name);
    return { kind: 'import', name, rows };
  }

  get canUndo(): boolean {
    return this.#imports.length > 0;
  }

  /** Of the latest import, or at times of an earlier one. */
  undo(): StepOf<'undo'> {
    const [name] = this.#imports.splice(
      this.dice.chance(0.7) ? -1 : this.dice.below(this.#imports.length),
      1,
    );
    if (!name) throw new Error('no import is left to undo');
    return { kind: 'undo', name };
  }

  exclude(terms = this.#terms()): StepOf<'exclude'> {
    const name = `exclusion ${++this.#count}`;
    this.#exclusions.set(name, terms);
    return { kind: 'exclude', name, terms };
  }

  /** Lifts an exclusion the more often the more of them stand. `isRacing` tells that events are on their way. */
  excludeOrLift({ isRacing = false } = {}): Step {
    // An erased id starts afresh when it is lifted, so it would matter which events came first.
    const liftable = [...this.#exclusions].filter(
      ([, { shoppers }]) => !(isRacing && shoppers && this.#hasErased),
    );
    const [name] = liftable[this.dice.below(3)] ?? [];
    if (!name) return this.exclude();
    this.#exclusions.delete(name);
    this.#hasErased &&= this.#excludedIds().length > 0;
    return { kind: 'lift', name };
  }

  /** Half of the time, of a shopper who is excluded. */
  erase(): Step {
    const excluded = this.#excludedIds();
    this.#hasErased = excluded.length > 0;
    const ids = this.#hasErased && this.dice.chance(0.5) ? excluded : idsOf(this.#someEvents(8));
    return { kind: 'erase', id: this.dice.pick(ids) ?? 'nobody' };
  }

  #excludedIds(): string[] {
    return [...this.#exclusions.values()].flatMap(({ shoppers = [] }) => shoppers);
  }

  #someEvents(count: number): SentEvent[] {
    return Array.from({ length: count }, () => this.dice.pick(this.samples).pick() ?? []).flat();
  }

  #terms(): ExclusionTerms {
    const { dice } = this;
    const events = this.#someEvents(dice.pick([1, 2, 4]));
    const shoppers = [...new Set(idsOf(events).filter(() => dice.chance(0.7))), 'nobody'];
    const skus = events
      .flatMap(itemsOf)
      .map(({ productId }) => productId)
      .filter(isReal);
    const productIds = [...skus.map((sku) => (dice.chance(0.5) ? withoutSize(sku) : sku)), 'nothing'];
    const times = this.#someEvents(2)
      .flatMap(({ occurredAt }) => occurredAt ?? [])
      .sort((a, b) => a - b);
    const [from, to] = [times[0], times.at(-1)];
    const day = to && this.clock.namesOf(slotOf(to)).day;
    return {
      ...dice.pick<ExclusionTerms>([
        { shoppers },
        { shoppers },
        { shoppers, productIds },
        { anonymous: true },
        { anonymous: true, productIds },
        { productIds },
      ]),
      ...(dice.chance(0.4) && { types: dice.shuffled(TYPES).slice(0, 1 + dice.below(4)) }),
      ...(dice.chance(0.4) && dice.pick([{ from }, { to }, { from, to }, { from, to: day }])),
    };
  }
}
