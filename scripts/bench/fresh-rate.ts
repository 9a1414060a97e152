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

/** Strides up or down from `rung` until the verdict changes, then halves the gap. Gives 0 if no rate holds. */
async function search(
  holds: Holds,
  rung: number,
  strideAt: (turn: number) => number,
  gap: number,
): Promise<number> {
  const [NONE_HELD, NONE_FAILED] = [-1, TOP_RUNG + 1];
  let [held, failed] = [NONE_HELD, NONE_FAILED];
  for (let turn = 0, next = rung; failed - held > gap; turn++) {
    if (await holds(rateAt(next))) held = next;
    else failed = next;
    if (failed === NONE_FAILED) next = Math.min(held + strideAt(turn), TOP_RUNG);
    else if (held === NONE_HELD) next = Math.max(failed - strideAt(turn), 0);
    else next = Math.floor((held + failed) / 2);
  }
  return held === NONE_HELD ? 0 : rateAt(held);
}

export const guessRate = (holds: Holds) => search(holds, FIRST_RUNG, () => RUNGS_PER_DOUBLING, 2);

/** A rate that holds while the next one up does not. A guess is usually close, so the strides start small. */
export const confirmRate = (holds: Holds, guess: number) =>
  search(holds, rungOf(Math.max(guess, LOWEST_RATE)), (turn) => 2 ** Math.max(0, turn - 1), 1);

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
