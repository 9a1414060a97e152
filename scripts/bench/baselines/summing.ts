import { getOrAdd, inChunks, PERIODS } from '@bestboard/ranking';
import type { Redis } from 'ioredis';
import pLimit from 'p-limit';
import type { TestEvent } from '../../load/workload.ts';
import { ALGORITHMS, pointsOf } from '../plain-sum.ts';
import { boardKey, type Segment, segmentsOf } from './boards.ts';

/** A few milliseconds of Redis' time, so that reads do not wait. */
const PRODUCTS_PER_CALL = 200;
const twoAtOnce = pLimit(2);

/** KEYS are a segment's boards, by period and then algorithm. ARGV is each product, then its points by algorithm. */
const ADD_SUMS = `
  for at, key in ipairs(KEYS) do
    local column = (at - 1) % ${ALGORITHMS.length} + 1
    for row = 1, #ARGV, ${ALGORITHMS.length + 1} do redis.call('zincrby', key, ARGV[row + column], ARGV[row]) end
  end`;

type Sums = Map<Segment, Map<string, number[]>>;

async function write(redis: Redis, sums: Sums): Promise<void> {
  const calls = [...sums].flatMap(([segment, products]) => {
    const keys = PERIODS.flatMap((period) =>
      ALGORITHMS.map((name) => boardKey({ ...segment, period }, name)),
    );
    return [...inChunks([...products], PRODUCTS_PER_CALL)].map((rows) => ({ keys, rows }));
  });
  await twoAtOnce.map(calls, ({ keys, rows }) => redis.eval(ADD_SUMS, keys.length, ...keys, ...rows.flat(2)));
}

let waiting: Sums | undefined;
let written = Promise.resolve();

/**
 * One `ZINCRBY` for each board and product, however many events it had. Requests that arrive during a write are
 * summed together for the next, so the batch grows with the load. A script spares Node a command for each.
 */
export function addSums(redis: Redis, events: TestEvent[]): Promise<void> {
  if (!waiting) {
    const sums: Sums = new Map();
    waiting = sums;
    written = written.then(() => {
      waiting = undefined;
      return write(redis, sums);
    });
  }
  for (const event of events) {
    const points = ALGORITHMS.map((algorithm) => pointsOf(event, algorithm));
    for (const segment of segmentsOf(event)) {
      const products = getOrAdd(waiting, segment, () => new Map<string, number[]>());
      const before = products.get(event.productId);
      products.set(event.productId, before?.map((sum, at) => sum + (points[at] as number)) ?? points);
    }
  }
  return written;
}
