import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from 'd3-array';
import { printTable, show } from '../load/report.ts';
import { secondsOf } from '../load/timing.ts';

const TICKS_PER_SECOND = 100;
const IDLE_CORES = 0.25;
const LOOK_SECONDS = 0.5;
const MAX_SETTLING_SECONDS = 60;
const USERS = ['node', 'postgres', 'redis', 'tools'] as const;

export type Pids = Partial<Record<(typeof USERS)[number], number | undefined>>;
type Usage = Partial<Record<(typeof USERS)[number], number>>;

/** The wall and CPU seconds of each step so far. */
export const steps: ({ step: string; seconds: number } & Usage)[] = [];

function readProcess(pid: string) {
  try {
    const fields = (readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1) ?? '')
      .split(' ')
      .map(Number);
    // Its own user and system time, then those of its children that have ended.
    const ticks = sum(fields.slice(11, 15));
    return [{ pid: Number(pid), parent: fields[1], seconds: ticks / TICKS_PER_SECOND }];
  } catch {
    return [];
  }
}

/** Only Linux tells this of other processes. */
function readUsage(pids: Pids): Usage {
  if (!existsSync('/proc/self/stat')) return {};
  const all = readdirSync('/proc').filter(Number).flatMap(readProcess);
  const usageOf = (user: keyof Pids) =>
    sum(
      all.filter(({ pid, parent }) => pid === pids[user] || (user !== 'tools' && parent === pids[user])),
      ({ seconds }) => seconds,
    );
  return Object.fromEntries(USERS.map((user) => [user, usageOf(user)]));
}

/** Runs a step, notes who used the CPU meanwhile, and gives its seconds. */
export async function timeStep(step: string, servers: Pids, work: () => Promise<unknown>): Promise<number> {
  const pids = { ...servers, tools: process.pid };
  const before = readUsage(pids);
  const seconds = await secondsOf(work);
  const used = Object.entries(readUsage(pids)).map(([user, after]) => [
    user,
    Math.max(0, after - (before[user as keyof Usage] ?? 0)),
  ]);
  steps.push({ step, seconds, ...Object.fromEntries(used) });
  console.error(`${step}: ${show(seconds)} s`);
  return seconds;
}

/** Waits for background work to end, so that it is not charged to the next step. Gives up quietly. */
export async function settle(servers: Pids, idleSeconds = LOOK_SECONDS): Promise<void> {
  const used = () => sum(Object.values(readUsage(servers)));
  for (
    let waited = 0, idle = 0;
    idle < idleSeconds && waited < MAX_SETTLING_SECONDS;
    waited += LOOK_SECONDS
  ) {
    const before = used();
    await sleep(LOOK_SECONDS * 1000);
    idle = used() - before < IDLE_CORES * LOOK_SECONDS ? idle + LOOK_SECONDS : 0;
  }
}

export function printSteps(): void {
  printTable(
    ['Seconds', 'Wall', 'node CPU', 'PostgreSQL CPU', 'Redis CPU', 'Tools and CLI CPU'],
    steps.map((step) => [step.step, step.seconds, ...USERS.map((user) => step[user])]),
  );
}
