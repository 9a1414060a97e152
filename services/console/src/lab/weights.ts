import type { AdminBoardPage } from '@bestboard/api';
import { SIGNALS, signalsIn, type Weights } from '../ui/signals.tsx';

export type Algorithm = AdminBoardPage['algorithm'];

/**
 * The stops of a slider. They span seven powers of ten, as a view and a won do, and they are few, as each
 * new set of weights makes the server build a board.
 */
export const WEIGHT_STOPS = [
  0,
  ...[-6, -5, -4, -3, -2, -1, 0].flatMap((power) =>
    [1, 2, 3, 5, 7].map((digit) => Number(`${digit}e${power}`)),
  ),
  10,
];

export function nearestStop(weight: number): number {
  const distances = WEIGHT_STOPS.map((stop) => Math.abs(stop - weight));
  return distances.indexOf(Math.min(...distances));
}

/** As a flag's JSON payload writes it. */
export function toPayload({ weights, halfLifeHours }: Algorithm): string {
  const used = Object.fromEntries(signalsIn(weights).map((signal) => [signal, weights[signal]]));
  return JSON.stringify({ weights: used, halfLifeHours });
}

/** Takes what it can from an address. Whether the numbers make an algorithm is for the server to say. */
export function fromPayload(payload: string): Algorithm | undefined {
  const finite = (value: unknown) => (Number.isFinite(value) ? (value as number) : undefined);
  try {
    const { weights, halfLifeHours } = JSON.parse(payload);
    return {
      weights: Object.fromEntries(SIGNALS.map((signal) => [signal, finite(weights[signal])])),
      halfLifeHours: finite(halfLifeHours),
    };
  } catch {
    return undefined;
  }
}

/** Each signal's share of all the points on a list. */
export function sharesOfAll(list: AdminBoardPage['list']): Weights {
  const total = list.reduce((sum, { score }) => sum + score, 0) || 1;
  const pointsOf = (signal: keyof Weights) =>
    list.reduce((sum, { score, shares }) => sum + score * (shares[signal] ?? 0), 0);
  return Object.fromEntries(SIGNALS.map((signal) => [signal, pointsOf(signal) / total]));
}

const DROWNING_SHARE = 0.95;

/** The signal, if any, that leaves the others no say although they did occur. */
export function findDrowning({ list, algorithm: { weights } }: AdminBoardPage) {
  const shares = sharesOfAll(list);
  const occurring = signalsIn(weights).filter((signal) => list.some((entry) => entry.signals[signal]));
  const signal = occurring.find((each) => (shares[each] ?? 0) >= DROWNING_SHARE);
  // With a negative weight, shares pass 100% and say nothing about scale.
  if (!signal || occurring.length < 2 || occurring.some((each) => (weights[each] ?? 0) < 0)) return undefined;
  const share = shares[signal] ?? 1;
  const evenWeight = ((weights[signal] ?? 0) * (1 - share)) / share;
  return { signal, share, evenWeight: WEIGHT_STOPS[Math.max(nearestStop(evenWeight), 1)] };
}
