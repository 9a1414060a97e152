import { medianOutcome } from '../load/timing.ts';
import type { BenchShop } from './bench-shop.ts';
import type { Plan } from './plan.ts';
import { requestsFor, sendSteadily } from './steady.ts';
import type { Subject } from './usual-shop.ts';
import { saturate, type WrkOutcome } from './wrk.ts';

/** A rate that the slowest design can take beside its reads. */
const EVENTS_PER_SECOND = 1000;
const WARM_UP_SECONDS = 3;
const READ_SECONDS = 3;
/** In this order a steady drift favours neither. */
const EXPERIMENT_IN_TURN = [true, false, false, true];

async function readAmidEvents(subject: Subject, plan: Plan, name: string, fullSeconds: number) {
  const seconds = plan.scaled(fullSeconds);
  await subject.live.prepare(requestsFor(subject, EVENTS_PER_SECOND, seconds));
  const [reads, events] = await Promise.all([
    saturate(subject, name, subject.readPaths, seconds),
    sendSteadily(subject, EVENTS_PER_SECOND, seconds),
  ]);
  if (events.errors > 0) throw new Error(`${events.errors} requests of events failed in "${name}"`);
  return reads;
}

async function warmUp(subject: Subject, plan: Plan): Promise<void> {
  await subject.settle();
  await readAmidEvents(subject, plan, 'reads, warm-up', WARM_UP_SECONDS);
}

/** Pages as fast as they are answered, while events arrive. */
export async function measureReads(subject: Subject, plan: Plan) {
  await warmUp(subject, plan);
  const turns: WrkOutcome[] = [];
  for (const _ of EXPERIMENT_IN_TURN.filter(Boolean).slice(0, plan.scaled(2)))
    turns.push(await readAmidEvents(subject, plan, 'reads', READ_SECONDS));
  return { reads: medianOutcome(turns) };
}

/** The same, in turn with the experiment and with one algorithm alone. */
export async function measureReadsInTurn(shop: BenchShop & Subject, plan: Plan) {
  await warmUp(shop, plan);
  const [live, without]: [WrkOutcome[], WrkOutcome[]] = [[], []];
  for (const isLive of EXPERIMENT_IN_TURN.slice(0, 2 * plan.scaled(2))) {
    await shop.setExperiment(isLive);
    const name = `reads, ${isLive ? 'live' : 'no'} experiment`;
    (isLive ? live : without).push(await readAmidEvents(shop, plan, name, READ_SECONDS));
  }
  await shop.setExperiment(true);
  return { reads: medianOutcome(live), readsWithoutExperiment: medianOutcome(without) };
}
