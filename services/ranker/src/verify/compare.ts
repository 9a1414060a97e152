import { setTimeout as delay } from 'node:timers/promises';
import { MAX_PRODUCTS_PER_COMMAND, type Sample } from '@bestboard/boards';
import { inChunks, quote } from '@bestboard/ranking';
import type { Expectation } from './expectation.ts';

/** One sorted set to check. */
export interface Subject<Record = unknown> {
  key: string;
  expectation: Expectation;
  sample(productIds: readonly string[]): Promise<Sample<Record>>;
  /** What it should hold, once the expectation stands where the sample does. Nothing if its window has moved. */
  expected(record: Record): ReadonlyMap<string, number> | undefined;
}

/** `replaced`: it was moved, dropped or taken over during the check, so there is nothing to compare. */
export type Verdict = 'equal' | 'replaced' | { difference: string };

const REST_POLL_MS = 20;
const REST_TIMEOUT_MS = 20_000;

export class LaneBusyError extends Error {
  override name = 'LaneBusyError';
}

async function sampleAtRest(subject: Subject, productIds: readonly string[]): Promise<Sample<unknown>> {
  for (
    const giveUpAtMs = performance.now() + REST_TIMEOUT_MS;
    performance.now() < giveUpAtMs;
    await delay(REST_POLL_MS)
  ) {
    const sample = await subject.sample(productIds);
    if (sample.atRest) return sample;
  }
  throw new LaneBusyError('a range of the log is half applied, and no ranker finishes it');
}

/** Every expected score is there and the sizes match, each at the very log entry that Redis stood at. */
export async function compare(subject: Subject): Promise<Verdict> {
  let known: { state: string; expected: ReadonlyMap<string, number> | undefined } | undefined;
  const look = async (productIds: readonly string[]) => {
    const sample = await sampleAtRest(subject, productIds);
    if (sample.seq === undefined || sample.record === undefined) return undefined;
    await subject.expectation.moveTo(sample.seq);
    const state = `${sample.seq} ${JSON.stringify(sample.record)}`;
    if (known?.state !== state) known = { state, expected: subject.expected(sample.record) };
    return known.expected && { sample, expected: known.expected };
  };

  const first = await look([]);
  if (!first) return 'replaced';
  if (first.sample.size !== first.expected.size) {
    return { difference: `holds ${first.sample.size} products, not ${first.expected.size}` };
  }
  for (const productIds of inChunks([...first.expected.keys()], MAX_PRODUCTS_PER_COMMAND)) {
    const seen = await look(productIds);
    if (!seen) return 'replaced';
    for (const [index, productId] of productIds.entries()) {
      const [score, expected] = [seen.sample.scores[index] ?? 0, seen.expected.get(productId) ?? 0];
      if (score !== expected) return { difference: `has ${score} for ${quote(productId)}, not ${expected}` };
    }
  }
  return 'equal';
}
