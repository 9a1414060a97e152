import { setTimeout as sleep } from 'node:timers/promises';

const SHORTEST_PAUSE_MS = 5;
const LONGEST_PAUSE_MS = 200;

/** Whether `condition` came true in time. Asks often at first, so that a short wait stays short. */
export async function poll(condition: () => boolean | Promise<boolean>, timeoutMs: number): Promise<boolean> {
  const startMs = performance.now();
  while (!(await condition())) {
    const waitedMs = performance.now() - startMs;
    if (waitedMs > timeoutMs) return false;
    // The jitter parts processes that compete for a lock.
    await sleep(Math.min(SHORTEST_PAUSE_MS + waitedMs / 20, LONGEST_PAUSE_MS) * (0.5 + Math.random()));
  }
  return true;
}
