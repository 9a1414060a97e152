import { DateTime, IANAZone } from 'luxon';
import type { Period } from './types.ts';

const SLOT_MS = 300_000;
export const slotOf = (atMs: number) => Math.floor(atMs / SLOT_MS);

/** A window's buckets, newest first, each as the 5-minute slots that it holds. */
export type Buckets = number[][];

type Unit = 'slot' | 'hour' | 'day';
type Names = Record<Unit | Period, string>;

export const SHAPES: Record<Period, { unit: Unit; count: number; bucketHours: number }> = {
  HOURLY: { unit: 'slot', count: 12, bucketHours: 1 / 12 },
  DAILY: { unit: 'hour', count: 24, bucketHours: 1 },
  WEEKLY: { unit: 'day', count: 7, bucketHours: 24 },
  MONTHLY: { unit: 'day', count: 30, bucketHours: 24 },
};

/** Finds windows with no date arithmetic: it reads the shop's clock at every slot and groups equal readings. */
export class WallClock {
  readonly #names = new Map<number, Names>();
  readonly #runs = new Map<string, number[]>();

  constructor(readonly zone: string) {}

  namesOf(slot: number): Names {
    let names = this.#names.get(slot);
    if (!names) {
      // Clocks change only on a quarter of an hour, and asking luxon is slow.
      names = slot % 3 === 0 ? this.#read(slot) : { ...this.namesOf(slot - 1), slot: String(slot) };
      this.#names.set(slot, names);
    }
    return names;
  }

  #read(slot: number): Names {
    const offsetMinutes = IANAZone.create(this.zone).offset(slot * SLOT_MS);
    const wall = new Date(slot * SLOT_MS + offsetMinutes * 60_000);
    const hour = wall.toISOString().slice(0, 13);
    const day = hour.slice(0, 10);
    wall.setUTCDate(wall.getUTCDate() - ((wall.getUTCDay() + 6) % 7));
    const monday = wall.toISOString().slice(0, 10);
    return {
      slot: String(slot),
      hour: `${hour} ${offsetMinutes}`,
      day,
      HOURLY: hour,
      DAILY: day,
      WEEKLY: monday,
      MONTHLY: day.slice(0, 7),
    };
  }

  /** The unbroken run of slots that share this slot's name. */
  #runOf(slot: number, unit: Unit | Period): number[] {
    const name = this.namesOf(slot)[unit];
    const known = this.#runs.get(`${unit} ${name}`);
    if (known) return known;
    const run: number[] = [];
    this.#runs.set(`${unit} ${name}`, run);
    let first = slot;
    while (this.namesOf(first - 1)[unit] === name) first--;
    for (let each = first; this.namesOf(each)[unit] === name; each++) run.push(each);
    return run;
  }

  #bucketsBack(slot: number, unit: Unit, isEnough: (buckets: Buckets, next: number) => boolean): Buckets {
    const buckets: Buckets = [];
    for (let next = slot; !isEnough(buckets, next); ) {
      const run = this.#runOf(next, unit);
      buckets.push(run);
      next = Math.min(...run) - 1;
    }
    return buckets;
  }

  rolling(period: Period, nowMs: number, bucketsBack: number): Buckets {
    const { unit, count } = SHAPES[period];
    const isEnough = (buckets: Buckets) => buckets.length === count + bucketsBack;
    return this.#bucketsBack(slotOf(nowMs), unit, isEnough).slice(bucketsBack);
  }

  calendar(period: Period, date: string, periodsBack: number): Buckets {
    const start = DateTime.fromISO(period === 'HOURLY' ? date : `${date.slice(0, 10)}T12`, {
      zone: this.zone,
    });
    let run = this.#runOf(slotOf(start.toMillis()), period);
    for (let step = 0; step < periodsBack; step++) run = this.#runOf(Math.min(...run) - 1, period);
    const first = Math.min(...run);
    return this.#bucketsBack(Math.max(...run), SHAPES[period].unit, (_, next) => next < first);
  }
}
