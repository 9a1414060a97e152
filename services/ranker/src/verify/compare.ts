import { setTimeout as delay } from 'node:timers/promises';
import { type LaneView, MAX_PRODUCTS_PER_COMMAND, type Sample } from '@bestboard/boards';
import { inChunks, quote } from '@bestboard/ranking';
import type { Expectation } from './expectation.ts';

/** One sorted set to check. */
export interface Subject {
  key: string;
  /** The records that it depends on, as they were when the check began. */
  sets: { name: string; json: string }[];
  boardName?: string;
  /** What it should hold, once the expectation stands where the sample does. Nothing if it has gone. */
  expected(sample: Sample): ReadonlyMap<string, number> | undefined;
}

/** `replaced`: its window moved or it was dropped during the check, so there is nothing to compare. */
export type Verdict = 'equal' | 'replaced' | { difference: string };

const REST_POLL_MS = 20;
const REST_TIMEOUT_MS = 20_000;

export class LaneBusyError extends Error {
  override name = 'LaneBusyError';
}

/** Beyond 2^53 the order of additions shows in the last digits. */
const agree = (a: number, b: number) =>
  a === b || (Math.abs(b) > Number.MAX_SAFE_INTEGER && Math.abs(a - b) < Math.abs(b) * 1e-9);

async function sampleAtRest(
  view: LaneView,
  subject: Subject,
  productIds: readonly string[],
): Promise<Sample> {
  const names = subject.sets.map((set) => set.name);
  for (
    const giveUpAtMs = performance.now() + REST_TIMEOUT_MS;
    performance.now() < giveUpAtMs;
    await delay(REST_POLL_MS)
  ) {
    const sample = await view.sample(subject.key, names, subject.boardName ?? '', productIds);
    if (sample.atRest) return sample;
  }
  throw new LaneBusyError('a ranker stopped halfway through a range of the log');
}

/** Every expected score is there and the sizes match, each at the very log entry that Redis stood at. */
export async function compare(view: LaneView, expectation: Expectation, subject: Subject): Promise<Verdict> {
  let known: { state: string; expected: ReadonlyMap<string, number> | undefined } | undefined;
  const look = async (productIds: readonly string[]) => {
    const sample = await sampleAtRest(view, subject, productIds);
    if (sample.seq === undefined || subject.sets.some(({ json }, index) => json !== sample.setRecords[index]))
      return undefined;
    await expectation.moveTo(sample.seq);
    const state = `${sample.seq} ${sample.board?.floor}`;
    if (known?.state !== state) known = { state, expected: subject.expected(sample) };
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
      if (!agree(score, expected))
        return { difference: `has ${score} for ${quote(productId)}, not ${expected}` };
    }
  }
  return 'equal';
}
