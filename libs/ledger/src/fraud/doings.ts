import { NOBODY, STATE } from '@bestboard/ranking';
import type { Days } from '../journal/read.ts';
import type { Inquiry } from './inquiry.ts';

const MAX_DAYS_AROUND = 30;
const MAX_EVENTS_AROUND = 1_000_000;

const NONE = 0;
const SEVERAL = -1;

/** The window's days, and those around them as far as that is cheap: a regular who saw one product today is no loner. */
export async function chooseDaysAround(inquiry: Inquiry): Promise<Days> {
  const { firstDay, lastDay } = inquiry.days;
  const counts = await inquiry.countFacts({
    firstDay: firstDay - MAX_DAYS_AROUND,
    lastDay: lastDay + MAX_DAYS_AROUND,
  });
  const distanceOf = (day: number) => Math.max(0, firstDay - day, day - lastDay);
  const chosen: number[] = [];
  let room = MAX_EVENTS_AROUND;
  for (const [day, count] of [...counts].sort(([a], [b]) => distanceOf(a) - distanceOf(b) || a - b)) {
    if (distanceOf(day) > 0) room -= count;
    if (room < 0) break;
    chosen.push(day);
  }
  return chosen.length > 0 ? { firstDay: Math.min(...chosen), lastDay: Math.max(...chosen) } : inquiry.days;
}

/** Finds out which of some shoppers did anything that counts to just one product. */
export class Doings {
  /** A product's number, `NONE` or `SEVERAL`. */
  readonly #touched = new Map<number, number>();

  /** Gives false if this shopper is followed already. */
  follow(key: number): boolean {
    return !this.#touched.has(key) && Boolean(this.#touched.set(key, NONE));
  }

  #note(key: number, product: number): void {
    const before = key === NOBODY ? undefined : this.#touched.get(key);
    if (before === undefined || before === product || before === SEVERAL) return;
    this.#touched.set(key, before === NONE ? product : SEVERAL);
  }

  read(inquiry: Inquiry, days: Days): Promise<void> {
    return inquiry.forEachRow(days, ['skus', 'products', 'users', 'sessions', 'states'], (row) => {
      const [users, sessions, states] = [row.column('users'), row.column('sessions'), row.column('states')];
      const products = row.countedProducts();
      for (let at = 0; at < products.length; at++) {
        const product = products[at] as number;
        if (product === NONE || !((states[at] as number) & STATE.admitted)) continue;
        this.#note(users[at] as number, product);
        this.#note(sessions[at] as number, product);
      }
    });
  }

  /** Someone whose events have left the journal is not known to be one. */
  isLoner(key: number): boolean {
    return (this.#touched.get(key) ?? NONE) > NONE;
  }
}
