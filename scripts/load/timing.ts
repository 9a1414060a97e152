import { setTimeout as sleep } from 'node:timers/promises';
import { median, quantile } from 'd3-array';

const PATIENCE_MS = 300_000;

export async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await work();
  return (performance.now() - startMs) / 1000;
}

export async function until(what: string, holds: () => Promise<boolean>, pauseMs = 50): Promise<void> {
  const giveUpAtMs = performance.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (performance.now() > giveUpAtMs) throw new Error(`gave up waiting until ${what}`);
    await sleep(pauseMs);
  }
}

export const percentiles = (samplesMs: number[]) => ({
  p50Ms: quantile(samplesMs, 0.5) ?? Number.NaN,
  p99Ms: quantile(samplesMs, 0.99) ?? Number.NaN,
});

/** What became of one kind of load. */
export interface Outcome extends ReturnType<typeof percentiles> {
  perSecond: number;
  errors: number;
}

/** Each figure's median over several outcomes. */
export function medianOutcome<Figures extends Outcome>(outcomes: Figures[]): Figures | undefined {
  const fields = Object.keys(outcomes[0] ?? {}) as (keyof Outcome)[];
  const medians = fields.map((field) => [field, median(outcomes, (outcome) => outcome[field])]);
  return outcomes[0] && Object.fromEntries(medians);
}

/**
 * Starts `send` on a fixed schedule, however slow the earlier ones are, and times each from when it was due.
 * That is what avoids coordinated omission. It starts no more once `isOver`.
 */
export async function onSchedule(
  perSecond: number,
  seconds: number,
  send: (index: number, dueMs: number) => Promise<unknown>,
  isOver = () => false,
): Promise<Outcome> {
  const startMs = performance.now();
  const latenciesMs: number[] = [];
  const sent: Promise<unknown>[] = [];
  for (let index = 0; index < perSecond * seconds && !isOver(); index++) {
    const dueMs = startMs + (index * 1000) / perSecond;
    if (dueMs > performance.now()) await sleep(dueMs - performance.now());
    const timed = send(index, dueMs).then(() => latenciesMs.push(performance.now() - dueMs));
    sent.push(timed.catch(() => {}));
  }
  await Promise.all(sent);
  return {
    perSecond: latenciesMs.length / Math.max(sent.length / perSecond, (performance.now() - startMs) / 1000),
    errors: sent.length - latenciesMs.length,
    ...percentiles(latenciesMs),
  };
}
