import type { Plan } from './plan.ts';
import { type Trial, tryRate } from './steady.ts';
import type { Subject } from './usual-shop.ts';

const HELD_SECONDS = 30;
const SHORT_SECONDS = 4;
const WARM_UP_SECONDS = 3;
/** Rates are tried on one ladder, 9% apart, from 250 to 512,000 events a second. */
const RUNGS_PER_DOUBLING = 8;
const LOWEST_RATE = 250;
const TOP_RUNG = 11 * RUNGS_PER_DOUBLING;
const FIRST_RUNG = 4 * RUNGS_PER_DOUBLING;

type Holds = (rate: number) => Promise<boolean>;

const rateAt = (rung: number) => Number((LOWEST_RATE * 2 ** (rung / RUNGS_PER_DOUBLING)).toPrecision(3));
const rungOf = (rate: number) => Math.round(Math.log2(rate / LOWEST_RATE) * RUNGS_PER_DOUBLING);

/** Doubles the rate until it fails, then halves the gap. */
export async function guessRate(holds: Holds): Promise<number> {
  let [held, failed] = [0, FIRST_RUNG];
  for (; failed <= TOP_RUNG && (await holds(rateAt(failed))); failed += RUNGS_PER_DOUBLING) held = failed;
  failed = Math.min(failed, TOP_RUNG);
  while (failed - held > 2) {
    const middle = Math.round((held + failed) / 2);
    if (await holds(rateAt(middle))) held = middle;
    else failed = middle;
  }
  return rateAt(held);
}

/** Walks from `guess` to a rate that holds while the next one up does not. Gives 0 if none holds. */
export async function confirmRate(holds: Holds, guess: number): Promise<number> {
  let rung = rungOf(guess);
  if (await holds(rateAt(rung))) {
    while (rung < TOP_RUNG && (await holds(rateAt(rung + 1)))) rung++;
    return rateAt(rung);
  }
  while (--rung >= 0) if (await holds(rateAt(rung))) return rateAt(rung);
  return 0;
}

/** A new process has yet to compile its code. */
export const warmUp = (subject: Subject, plan: Plan, rate: number) =>
  tryRate(subject, plan, rate / 2, plan.scaled(WARM_UP_SECONDS), { name: 'warm-up' });

/** The highest rate that is held for 30 s. An earlier run's result saves the short trials. */
export async function findFreshRate(subject: Subject, plan: Plan, earlier: number | undefined) {
  const trials: Trial[] = [];
  const holdsFor = (seconds: number) => async (rate: number) => {
    const trial = await tryRate(subject, plan, rate, plan.scaled(seconds));
    trials.push(trial);
    return trial.held;
  };
  await warmUp(subject, plan, earlier || rateAt(FIRST_RUNG));
  const guess = earlier || (await guessRate(holdsFor(SHORT_SECONDS)));
  return { freshRate: await confirmRate(holdsFor(HELD_SECONDS), guess), trials };
}

export async function tryGivenRate(subject: Subject, plan: Plan, rate: number) {
  await warmUp(subject, plan, rate);
  return { givenRate: await tryRate(subject, plan, rate, plan.scaled(HELD_SECONDS)) };
}
