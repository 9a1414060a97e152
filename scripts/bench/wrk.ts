import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram, run } from '@bestboard/local-stack';
import { createLogger } from '@bestboard/runtime';
import { scratchFolder } from '../load/cleanup.ts';
import { LAP_MARK } from '../load/k6.ts';
import type { Outcome } from '../load/timing.ts';
import type { BenchShop } from './bench-shop.ts';

export type WrkOutcome = Outcome & { bytesPerReply: number };

export interface WrkOptions {
  key?: string;
  /** Readers are this and a number. By default they are all new. */
  shoppers?: string;
  connections?: number;
}

export const findWrk = () =>
  findProgram(
    { title: 'wrk', executables: ['wrk'], accepts: async () => true, apt: 'wrk', brew: 'wrk' },
    createLogger('info'),
  );

/** Reads paths, or posts single events, as fast as the server answers. wrk leaves it most of the CPU. */
export async function saturate(
  { api, step }: Pick<BenchShop, 'api' | 'step'>,
  name: string,
  requests: string[],
  seconds: number,
  { key, shoppers = randomUUID(), connections = 32 }: WrkOptions = {},
): Promise<WrkOutcome> {
  const file = join(scratchFolder(), 'requests.txt');
  writeFileSync(file, requests.join('\n'));
  const wrk = await findWrk();
  const flags = ['-t1', `-c${connections}`, `-d${seconds}s`, '--timeout=30s'];
  if (key) flags.push('-H', `authorization: Bearer ${key}`);
  const script = ['-s', join(import.meta.dirname, 'wrk.lua'), api.url, '--', file, shoppers, LAP_MARK];
  let output = '';
  await step(name, async () => {
    output = await run(wrk, [...flags, ...script]);
  });
  const outcome: WrkOutcome = JSON.parse(output.slice(output.lastIndexOf('{')));
  if (outcome.errors > 0) throw new Error(`${outcome.errors} requests failed in "${name}"`);
  return outcome;
}
