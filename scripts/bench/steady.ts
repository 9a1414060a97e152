import { randomUUID } from 'node:crypto';
import { type Outcome, onSchedule } from '../load/timing.ts';
import { stockProbes } from '../load/visibility.ts';
import type { Plan } from './plan.ts';
import type { Subject } from './usual-shop.ts';

const FRESH_MS = 2000;
const LATE_SHARE = 0.01;
const READS_PER_SECOND = 300;
const PROBES_PER_SECOND = 10;
const JUDGE_EVERY_MS = 100;

export interface Trial {
  rate: number;
  seconds: number;
  /** Every request went out and was accepted, and both that and showing took under 2 s at p99. */
  held: boolean;
  /** It was ended once it could no longer hold, so its delays are lower bounds. */
  cutShort: boolean;
  visible: Outcome;
  events: Outcome;
  reads: Outcome;
}

export interface TrialOptions {
  name?: string;
  /** Goes on to the end even when it has failed, for the sake of its percentiles. */
  toTheEnd?: boolean;
  /** Runs after all preparations. */
  atStart?(): Promise<void>;
}

/** Sends live events at `rate` a second, each request stamped with its due time. */
export async function sendSteadily(
  { live, nowMs }: Subject,
  rate: number,
  seconds: number,
  riderOf?: (index: number, dueMs: number) => object | undefined,
  isOver?: () => boolean,
): Promise<Outcome> {
  const send = (index: number, dueMs: number) =>
    live.send(Math.round(nowMs() - (performance.now() - dueMs)), riderOf?.(index, dueMs));
  const sent = await onSchedule(rate / live.eventsPerRequest, seconds, send, isOver);
  return { ...sent, perSecond: sent.perSecond * live.eventsPerRequest };
}

export const requestsFor = ({ live }: Subject, rate: number, seconds: number) =>
  Math.ceil((rate / live.eventsPerRequest) * seconds);

/** Events and reads on a fixed schedule. Probes ride inside the requests of events, so they pass no queue. */
export async function tryRate(
  subject: Subject,
  plan: Plan,
  rate: number,
  seconds: number,
  { name = `${rate} events/s for ${seconds} s`, toTheEnd = false, atStart }: TrialOptions = {},
): Promise<Trial> {
  const { api, readPaths } = subject;
  const requestCount = requestsFor(subject, rate, seconds);
  const probeEvery = Math.max(1, Math.round(requestCount / seconds / PROBES_PER_SECOND));
  const probeCount = Math.ceil(requestCount / probeEvery);
  await subject.live.prepare(requestCount);
  const startWatch = await stockProbes(api, probeCount);
  await subject.settle();
  await atStart?.();

  const readers = randomUUID();
  const read = (index: number) =>
    api.text(readPaths[index % readPaths.length] as string, {
      headers: { 'x-user-id': `${readers}-${index}` },
    });
  const watch = startWatch();
  const probeFor = (index: number, dueMs: number) => (index % probeEvery ? undefined : watch.next(dueMs));
  let cutShort = false;
  const judge = setInterval(() => {
    cutShort ||= !toTheEnd && watch.lateShare(FRESH_MS) > LATE_SHARE;
  }, JUDGE_EVERY_MS);
  let outcomes: Outcome[] = [];
  await subject.step(name, async () => {
    const load = await Promise.all([
      sendSteadily(subject, rate, seconds, probeFor, () => cutShort),
      onSchedule(plan.scaled(READS_PER_SECOND), seconds, read, () => cutShort),
    ]);
    const seen = await watch.finish(toTheEnd ? undefined : FRESH_MS);
    outcomes = [{ perSecond: probeCount / seconds, ...seen }, ...load];
  });
  clearInterval(judge);
  await subject.caughtUp();

  const [visible, events, reads] = outcomes as [Outcome, Outcome, Outcome];
  const errors = events.errors + reads.errors + visible.errors;
  const held = !cutShort && errors === 0 && Math.max(visible.p99Ms, events.p99Ms) < FRESH_MS;
  console.error(`  ${held ? 'held' : 'not held'}: p99 ${Math.round(visible.p99Ms)} ms, ${errors} errors`);
  return { rate, seconds, held, cutShort, visible, events, reads };
}
