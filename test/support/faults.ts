import { verify } from '@bestboard/ranker';
import { testServers } from '@bestboard/testkit';
import { Redis } from 'ioredis';
import pg from 'pg';
import { expect, onTestFinished } from 'vitest';

/** A plain client, for looking at Redis and damaging it. */
export function redisAt(url = testServers().redisUrl) {
  const redis = new Redis(url).on('error', () => {});
  onTestFinished(() => redis.disconnect());
  return redis;
}

/** A connection of its own to the shop's schema. */
export async function postgresOf({ DATABASE_URL, BESTBOARD_SCHEMA }) {
  const client = new pg.Client({
    connectionString: DATABASE_URL,
    options: `-c search_path=${BESTBOARD_SCHEMA}`,
  });
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

export const keysOf = (redis, { ledger }, pattern = '*') =>
  redis.keys(`bestboard:*:${ledger.shopId}:${pattern}`);

/** What `bestboard verify` would list, by the shop's own clock. */
export async function differencesIn({ shop, ledger }) {
  const redis = (await shop.redis())();
  const { differences, checked } = await verify({ ledger, catalogue: await shop.catalogue(), redis });
  expect(checked).toBeGreaterThan(0);
  return differences;
}

/** Repeats `step` for as long as `work` takes. */
export async function during(work, step) {
  let isDone = false;
  const repeat = async () => {
    while (!isDone) await step();
  };
  const finished = work.finally(() => {
    isDone = true;
  });
  return (await Promise.all([finished, repeat()]))[0];
}
