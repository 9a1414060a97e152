import { readFileSync } from 'node:fs';
import { range } from 'd3-array';
import { scoped } from '../load/cleanup.ts';
import type { StoppedShop } from './bench-shop.ts';
import { EVE_MS, timeMidnight } from './midnight.ts';
import type { Plan, SideBySideOptions } from './plan.ts';
import { type Snapshot, startPostgres } from './stores.ts';
import { loadSummed, loadSummedBy } from './summed-history.ts';
import { type Build, buildsOf, HISTORY, serveSnapshot, snapshotShop } from './usual-shop.ts';
import { checkWarm, makeAll } from './warm.ts';

const STORED_EVENTS = 30_000_000;
const BYTES_PER_GB = 1e9;

/** Only Linux tells this of another process. */
function processGb(pid: number | undefined, field: 'VmRSS' | 'VmHWM'): number {
  const kibibytes = new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  return (Number(kibibytes) * 1024) / BYTES_PER_GB;
}

async function measureOnce(plan: Plan, snapshot: Snapshot, build: Build) {
  const shop = await serveSnapshot(plan, snapshot, build, EVE_MS);
  const redisGb = async (field: string) => (await shop.redisInfo(field)) / BYTES_PER_GB;
  const makeAllSeconds = await makeAll(shop, plan.facets);
  const usedGb = await redisGb('used_memory');
  const residentGb = await redisGb('used_memory_rss');
  const serverGb = processGb(shop.pid, 'VmRSS');
  await checkWarm(shop, plan.facets);
  const midnightSeconds = await timeMidnight(shop, plan.facets);
  await checkWarm(shop, plan.facets);
  return {
    usedGb,
    residentGb,
    serverGb,
    togetherGb: usedGb + serverGb,
    peakGb: await redisGb('used_memory_peak'),
    serverPeakGb: processGb(shop.pid, 'VmHWM'),
    makeAllSeconds,
    midnightSeconds,
  };
}

export type MemoryRun = Awaited<ReturnType<typeof measureOnce>>;

/** Each build's runs on a month of 30 million events, with every board warm. */
export async function measureMemory(
  plan: Plan,
  options: SideBySideOptions,
): Promise<Record<string, MemoryRun[]>> {
  const postgres = await startPostgres();
  const eventCount = plan.scaled(STORED_EVENTS);
  const shops = [];
  for (const build of buildsOf(options)) {
    const write = (shop: StoppedShop) =>
      build.release
        ? loadSummedBy(build.release, shop, plan, eventCount, HISTORY)
        : loadSummed(shop, plan, eventCount, HISTORY);
    const snapshot = await snapshotShop(plan, postgres, build, { eventCount, write });
    shops.push({ build, snapshot, runs: [] as MemoryRun[] });
  }
  for (const _ of range(options.runs))
    for (const { build, snapshot, runs } of shops)
      runs.push(await scoped(() => measureOnce(plan, snapshot, build)));
  return Object.fromEntries(shops.map(({ build, runs }) => [build.label, runs]));
}
