import { verify } from '@bestboard/ranker';
import { controlPostgres, RoleProcess, startLossyProxy, testServers } from '@bestboard/testkit';
import { Redis } from 'ioredis';
import { CompiledQuery } from 'kysely';
import pg from 'pg';
import { expect, onTestFinished } from 'vitest';
import { BIN, shopEnvironment } from './shop.ts';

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

export const queryOn = ({ ledger }, text, values = []) =>
  ledger.db.executeQuery(CompiledQuery.raw(text, values));

export const keysOf = (redis, { ledger }, pattern = '*') =>
  redis.keys(`bestboard:*:${ledger.boardSpace}:${pattern}`);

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

export function startRole(role, environment) {
  const running = new RoleProcess(role, BIN, environment);
  onTestFinished(() => running.end());
  return running.start();
}

/** A PostgreSQL that only this test uses. */
export async function ownPostgres(options = {}) {
  const postgres = await controlPostgres(options);
  onTestFinished(() => postgres.stop());
  return postgres;
}

export async function proxyTo(url) {
  const proxy = await startLossyProxy(url);
  onTestFinished(() => proxy.close());
  return proxy;
}

/** A new shop on the suite's PostgreSQL, under a role with no more than the permissions that the manual lists. */
export async function plainRoleEnvironment() {
  const environment = shopEnvironment();
  const name = environment.BESTBOARD_SCHEMA;
  const client = await postgresOf(environment);
  await client.query(
    `create role ${name} login password '${name}'; create schema ${name} authorization ${name}`,
  );
  return {
    ...environment,
    DATABASE_URL: environment.DATABASE_URL.replace(/\/\/[^@]*@/, `//${name}:${name}@`),
  };
}
