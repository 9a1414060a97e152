import { range } from 'd3-array';
import { stockProbes } from '../load/visibility.ts';
import type { Plan } from './plan.ts';
import type { Subject } from './usual-shop.ts';

const FLOOD_EVENTS = 1_000_000;
const PATIENCE_MS = 300_000;

export interface FloodOptions {
  /** No request is begun after this. */
  maxSeconds?: number;
  hasBoards?: boolean;
}

/** Events per second, sent as fast as they are taken, and timed until a probe behind the last one shows. */
export async function measureFlood(
  subject: Subject,
  plan: Plan,
  { maxSeconds = Number.POSITIVE_INFINITY, hasBoards = true }: FloodOptions = {},
): Promise<number> {
  const { api, flood } = subject;
  const requestCount = Math.ceil(plan.scaled(FLOOD_EVENTS) / flood.eventsPerRequest);
  await flood.prepare(requestCount);
  const startWatch = hasBoards ? await stockProbes(api, 1) : undefined;
  await subject.settle();
  let begun = 0;
  const seconds = await subject.step('flood', async () => {
    const endMs = performance.now() + maxSeconds * 1000;
    const sender = async () => {
      while (begun < requestCount && performance.now() < endMs) {
        begun++;
        await flood.send(subject.nowMs());
      }
    };
    await Promise.all(range(plan.connections).map(sender));
    if (!startWatch) return;
    const watch = startWatch();
    await api.send([watch.next(performance.now())]);
    const [{ errors }] = await Promise.all([watch.finish(PATIENCE_MS), subject.caughtUp()]);
    if (errors > 0) throw new Error("the flood's last event never showed");
  });
  return (begun * flood.eventsPerRequest) / seconds;
}
