import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createLogger } from '@bestboard/runtime';
import { Registry } from 'prom-client';
import { onTestFinished } from 'vitest';
import { type Flags, type FlagsOptions, openFlags } from '../src/index.ts';

export const rankings = {
  POPULARITY: {
    defaultAlgorithm: 'count',
    algorithms: {
      count: { weights: { views: 0.1, orders: 0.7 } },
      log: { weights: { views: 0.1, logRevenue: 0.7 } },
      linear: { weights: { views: 0.1, revenue: 0.7 } },
    },
  },
};
export const facets = { period: 'DAILY', gender: 'ALL', age: 'ALL', category: 'ALL' };

export async function scratchOptions() {
  const folder = await mkdtemp(join(tmpdir(), 'bestboard-flags-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  return { rankings, flagsFile: join(folder, 'flags.json'), backupDir: join(folder, 'backup') };
}

export async function open(options: Omit<FlagsOptions, 'context'>) {
  const context = { clock: Date.now, log: createLogger('silent'), metrics: new Registry() };
  const flags = await openFlags({ ...options, context });
  onTestFinished(flags.close);
  return flags;
}

export function variants(weights: Record<string, number>, more: object = {}) {
  return Object.entries(weights).map(([name, weight]) => ({ name, weight, ...more }));
}

export function rollout(variants: object[], more: object = {}, parameters: object = {}) {
  const all = { rollout: '100', stickiness: 'default', groupId: 'g', ...parameters };
  return { name: 'flexibleRollout', parameters: all, variants, ...more };
}

export function writeFlag(path: string, flag: object, others: object = {}) {
  const features = [{ name: 'ranking-popularity', enabled: true, ...flag }];
  return writeFile(path, JSON.stringify({ features, ...others }));
}

export async function openWith(flag: object, others?: object) {
  const options = await scratchOptions();
  await writeFlag(options.flagsFile, flag, others);
  return open(options);
}

/** How many of 2,000 requests get each variant. */
export function deal(flags: Flags, idField?: 'userId' | 'sessionId', where = facets) {
  const counts: Record<string, number> = {};
  for (let n = 0; n < 2000; n++) {
    const { variant } = flags.choose('POPULARITY', idField ? { [idField]: `id${n}` } : {}, where);
    counts[variant] = (counts[variant] ?? 0) + 1;
  }
  return counts;
}

export const served = (flags: Flags) => flags.choose('POPULARITY', { userId: 'u' }, facets).variant;
