// The usual ways to build a BEST page. They check nothing and know no repeat views, unlikes, cancels or moving
// windows, all of which favours them.
import { inChunks, PERIODS } from '@bestboard/ranking';
import type { Redis } from 'ioredis';
import pLimit from 'p-limit';
import type { PoolClient } from 'pg';
import type { TestEvent } from '../../load/workload.ts';
import { ALGORITHMS, pointsOf } from '../plain-sum.ts';
import { boardKey, segmentsOf } from './boards.ts';
import { addSums } from './summing.ts';

/** Much longer pipelines are slower, for the garbage that they keep alive. */
const EVENTS_PER_PIPELINE = 25;
/** So are more of them at once. Two keep both Node and Redis busy. */
const twoAtOnce = pLimit(2);

export const SCHEMA = `
  create table if not exists handled (event_id text primary key, handled_at timestamptz not null default now());
  create table if not exists log (seq bigint generated always as identity primary key, events text not null);
  create table if not exists products (product_id text primary key, name text, brand text, price integer, category text)`;

async function dedupeOneByOne(db: PoolClient, events: TestEvent[]): Promise<TestEvent[]> {
  const fresh = [];
  for (const event of events) {
    const { rowCount } = await db.query('select from handled where event_id = $1', [event.eventId]);
    if (rowCount) continue;
    await db.query('insert into handled (event_id) values ($1)', [event.eventId]);
    fresh.push(event);
  }
  return fresh;
}

async function dedupeInBulk(db: PoolClient, events: TestEvent[]): Promise<TestEvent[]> {
  const { rows } = await db.query(
    'insert into handled (event_id) select unnest($1::text[]) on conflict do nothing returning event_id',
    [events.map((event) => event.eventId)],
  );
  const fresh = new Set(rows.map((row) => row.event_id));
  return events.filter((event) => fresh.delete(event.eventId));
}

/** One `ZINCRBY` for each board that an event is on: 8 segments × 4 periods × 2 algorithms. */
async function incrementBoards(redis: Redis, events: TestEvent[]): Promise<void> {
  await twoAtOnce.map(inChunks(events, EVENTS_PER_PIPELINE), async (chunk) => {
    const pipeline = redis.pipeline();
    for (const event of chunk)
      for (const algorithm of ALGORITHMS) {
        const points = pointsOf(event, algorithm);
        for (const { gender, age, category } of segmentsOf(event))
          for (const period of PERIODS)
            pipeline.zincrby(boardKey({ period, gender, age, category }, algorithm), points, event.productId);
      }
    await pipeline.exec();
  });
}

/** `record` runs in one transaction per request and gives the new events, which `rank` then takes. */
export const DESIGNS = {
  textbook: { record: dedupeOneByOne, rank: incrementBoards },
  tuned: { record: dedupeInBulk, rank: incrementBoards },
  summing: { record: dedupeInBulk, rank: addSums },
  /** Its server also keeps each page for a second. */
  cached: { record: dedupeInBulk, rank: addSums },
  floor: {
    async record(db: PoolClient, events: TestEvent[]) {
      const fresh = await dedupeInBulk(db, events);
      const entries = fresh.map(({ type, productId, gender, age }) => [type, productId, gender, age]);
      await db.query('insert into log (events) values ($1)', [JSON.stringify(entries)]);
      return fresh;
    },
    rank: async () => {},
  },
};

export type Design = keyof typeof DESIGNS;
