import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram, run } from '@bestboard/local-stack';
import { createLogger } from '@bestboard/runtime';
import { scratchFolder } from '../load/cleanup.ts';
import type { Outcome } from '../load/timing.ts';
import type { BenchShop } from './bench-shop.ts';

const CONNECTIONS = 32;

export type ReadOutcome = Outcome & { bytesPerReply: number };

export const findWrk = () =>
  findProgram(
    { title: 'wrk', executables: ['wrk'], accepts: async () => true, apt: 'wrk', brew: 'wrk' },
    createLogger('info'),
  );

/** Reads as fast as the server answers, each time as a new shopper. wrk leaves it nearly all of the CPU. */
export async function timeReads(
  { api, step }: Pick<BenchShop, 'api' | 'step'>,
  name: string,
  paths: string[],
  seconds: number,
): Promise<ReadOutcome> {
  const file = join(scratchFolder(), 'paths.txt');
  writeFileSync(file, paths.join('\n'));
  const wrk = await findWrk();
  const script = join(import.meta.dirname, 'reads.lua');
  const args = [
    '-t1',
    `-c${CONNECTIONS}`,
    `-d${seconds}s`,
    '--timeout=30s',
    '-s',
    script,
    api.url,
    '--',
    file,
    randomUUID(),
  ];
  let output = '';
  await step(name, async () => {
    output = await run(wrk, args);
  });
  const outcome: ReadOutcome = JSON.parse(output.slice(output.lastIndexOf('{')));
  if (outcome.errors > 0) throw new Error(`${outcome.errors} requests failed in "${name}"`);
  return outcome;
}
